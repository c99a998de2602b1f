#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "core/net/HttpServer.h"

namespace henge {

/// Takes an emitter's batches.
class Recipient {
public:
    /// As `status`, it never answers.
    static constexpr int kSilence = 0;

    std::string settings() const {
        return fmt::format("druid.emitter=http\ndruid.emitter.http.recipientBaseUrl=http://127.0.0.1:{}/in\n",
                           server_->port());
    }

    /// Those that it answered with a 200.
    std::vector<ServerRequest> batches() const {
        const std::scoped_lock lock(mutex_);
        return batches_;
    }

    std::atomic<int> status = 200;
    std::atomic<int> numCalls = 0;

private:
    ServerReply take(const ServerRequest& request) {
        const int answer = status;
        ++numCalls;
        while (answer == kSilence && !request.isAbandoned()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        const std::scoped_lock lock(mutex_);
        if (answer == 200) batches_.push_back(request);
        return {answer == kSilence ? 500 : answer};
    }

    mutable std::mutex mutex_;
    std::vector<ServerRequest> batches_;
    std::unique_ptr<HttpServer> server_ =
        orThrow(HttpServer::start("127.0.0.1", 0, [this](const ServerRequest& request) { return take(request); }));
};

}  // namespace henge
