#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "core/net/HttpClient.h"
#include "core/node/telemetry/Emitter.h"
#include "core/node/telemetry/LossWarning.h"

namespace henge {

/// Druid's druid.emitter.http.* settings.
struct HttpEmitterSettings {
    /// What stands around and between the events of a batch.
    struct Framing {
        std::string_view opening;
        std::string_view separator;
        std::string_view closing;
    };

    std::string url;
    std::vector<std::string> headers;
    Framing framing;
    bool compresses = false;
    Millis flushPeriod = 0;
    int64_t flushCount = 0;
    size_t maxBatchBytes = 0;
    size_t maxQueuedBatches = 0;
    Millis callTimeout = 0;
    Millis stopTimeout = 0;

    /// Throws kInvalidInput, naming the setting.
    static HttpEmitterSettings fromProperties(const Properties& settings);
};

/// Posts events in batches, from a thread of its own. While the recipient is away, the newest batches wait.
class HttpEmitter final : public Emitter {
public:
    explicit HttpEmitter(HttpEmitterSettings settings);
    /// Sends what is left, until a call fails or the stop's timeout has passed.
    ~HttpEmitter() override;

    void emit(std::string_view feed, std::string_view event) override;

private:
    using Clock = std::chrono::steady_clock;
    using Lock = std::unique_lock<std::mutex>;

    struct Batch {
        std::string text;
        int64_t numEvents = 0;
    };

    void seal();
    Batch takeOldest();
    void dropOverflow();
    void sendAll(const std::stop_token& stop);
    std::optional<Batch> awaitBatch(Lock& lock);
    /// Errors: kNotAllowed if the recipient refuses it for good.
    Result<> post(const Batch& batch, const std::stop_token& stop);

    const HttpEmitterSettings settings_;
    LossWarning losses_{"The HTTP emitter", "event"};
    HttpClient client_;

    std::mutex mutex_;
    std::condition_variable changed_;
    Batch open_;
    Clock::time_point sealAt_;
    std::deque<Batch> sealed_;
    size_t numSealedBytes_ = 0;
    int64_t numOverflowed_ = 0;
    bool isAway_ = false;
    bool isClosing_ = false;
    bool hasEnded_ = false;
    std::jthread sender_;
};

}  // namespace henge
