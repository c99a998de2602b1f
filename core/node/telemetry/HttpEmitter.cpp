#include "core/node/telemetry/HttpEmitter.h"

#include <absl/strings/escaping.h>

#include "core/base/Log.h"
#include "core/base/NestedProperties.h"
#include "core/base/Text.h"
#include "core/net/Gzip.h"
#include "core/net/HostAndPort.h"

namespace henge {

namespace {

using std::chrono::milliseconds;

constexpr milliseconds kFirstPause(500);
constexpr milliseconds kLongestPause(30 * kSecond);
/// One query can fill more small batches than the queue's limit, and a recipient that works should get them all.
constexpr size_t kMaxBurstBytes = 32 << 20;

std::string keyOf(std::string_view name) { return fmt::format("druid.emitter.http.{}", name); }

HttpEmitterSettings::Framing readFraming(const Properties& settings) {
    const std::string key = keyOf("batchingStrategy");
    const std::string strategy = settings.find(key).value_or("ARRAY");
    if (asciiLower(strategy) == "array") return {"[", ",", "]\n"};
    if (asciiLower(strategy) == "newlines") return {"", "\n", "\n"};
    if (asciiLower(strategy) == "only_events") return {};
    fail(ErrorCode::kInvalidInput, "{} is \"{}\", but must be ARRAY, NEWLINES or ONLY_EVENTS.", key, strategy);
}

std::string readUrl(const Properties& settings) {
    const std::string key = keyOf("recipientBaseUrl");
    std::string url = settings.find(key).value_or("");
    const std::string lower = asciiLower(url);
    if (!(lower.starts_with("http://") || lower.starts_with("https://")) || !HostAndPort::parse(authorityOf(url), 1) ||
        url.find(' ') != std::string::npos || printable(url) != url) {
        // The value is left out, since such URLs often hold a token.
        fail(ErrorCode::kInvalidInput, "{} must be an http or https URL.", key);
    }
    return url;
}

}  // namespace

HttpEmitterSettings HttpEmitterSettings::fromProperties(const Properties& settings) {
    const auto number = [&](std::string_view name, int64_t fallback, int64_t low) {
        // Java's largest long stands for "never", and would overflow a clock.
        return std::min<int64_t>(settings.integerOr(keyOf(name), fallback, low, INT64_MAX), INT32_MAX);
    };
    HttpEmitterSettings result{
        .url = readUrl(settings),
        // The empty header keeps libcurl from waiting for a "100 Continue".
        .headers = {"Content-Type: application/json", "Expect:"},
        .framing = readFraming(settings),
        .flushPeriod = number("flushMillis", kMinute, 1),
        .flushCount = number("flushCount", 500, 0),
        .maxBatchBytes = static_cast<size_t>(number("maxBatchSize", 5 << 20, 1)),
        .maxQueuedBatches = static_cast<size_t>(std::max<int64_t>(number("batchQueueSizeLimit", 50, 0), 1)),
        .callTimeout = std::max(number("minHttpTimeoutMillis", 0, 0), 30 * kSecond),
        .stopTimeout = number("flushTimeOut", 5 * kSecond, 0)};
    if (const auto login = readSecret(settings, keyOf("basicAuthentication"))) {
        result.headers.push_back("Authorization: Basic " + absl::Base64Escape(*login));
    }
    if (const auto encoding = settings.find(keyOf("contentEncoding"))) {
        if (asciiLower(*encoding) != "gzip") {
            fail(ErrorCode::kInvalidInput, "{} is \"{}\", but must be GZIP.", keyOf("contentEncoding"), *encoding);
        }
        result.compresses = true;
        result.headers.emplace_back("Content-Encoding: gzip");
    }
    if (!settings.withPrefix(keyOf("ssl.trustStore")).empty()) {
        logWarning(
            "Henge reads no Java trust store, so it checks the emitter's recipient by the system's certificates.");
    }
    return result;
}

HttpEmitter::HttpEmitter(HttpEmitterSettings settings)
    : settings_(std::move(settings)), sender_([this](const std::stop_token& stop) { sendAll(stop); }) {}

HttpEmitter::~HttpEmitter() {
    Lock lock(mutex_);
    isClosing_ = true;
    seal();
    changed_.notify_all();
    changed_.wait_for(lock, milliseconds(settings_.stopTimeout), [&] { return hasEnded_; });
}

void HttpEmitter::emit(std::string_view, std::string_view event) {
    const auto& [opening, separator, closing] = settings_.framing;
    if (opening.size() + event.size() + closing.size() > settings_.maxBatchBytes) {
        return losses_.note(1, fmt::format("An event is larger than {}.", keyOf("maxBatchSize")));
    }
    Lock lock(mutex_);
    if (open_.text.size() + separator.size() + event.size() + closing.size() > settings_.maxBatchBytes) seal();
    if (open_.numEvents == 0) {
        sealAt_ = Clock::now() + milliseconds(settings_.flushPeriod);
        changed_.notify_all();
    }
    open_.text.append(open_.numEvents == 0 ? opening : separator).append(event);
    if (++open_.numEvents >= settings_.flushCount) seal();
    const int64_t numLost = std::exchange(numOverflowed_, 0);
    lock.unlock();
    if (numLost > 0)
        losses_.note(numLost, fmt::format("{} does not take them as fast as they come.", authorityOf(settings_.url)));
}

void HttpEmitter::seal() {
    if (open_.numEvents == 0) return;
    open_.text.append(settings_.framing.closing);
    numSealedBytes_ += open_.text.size();
    sealed_.push_back(std::exchange(open_, {}));
    dropOverflow();
    changed_.notify_all();
}

HttpEmitter::Batch HttpEmitter::takeOldest() {
    Batch batch = std::move(sealed_.front());
    sealed_.pop_front();
    numSealedBytes_ -= batch.text.size();
    return batch;
}

void HttpEmitter::dropOverflow() {
    while (sealed_.size() > settings_.maxQueuedBatches && !isClosing_ &&
           (isAway_ || numSealedBytes_ > kMaxBurstBytes)) {
        numOverflowed_ += takeOldest().numEvents;
    }
}

std::optional<HttpEmitter::Batch> HttpEmitter::awaitBatch(Lock& lock) {
    while (sealed_.empty()) {
        if (isClosing_) return std::nullopt;
        if (open_.numEvents == 0) {
            changed_.wait(lock);
        } else if (const Clock::time_point due = sealAt_; Clock::now() < due) {
            changed_.wait_until(lock, due);
        } else {
            seal();
        }
    }
    return takeOldest();
}

void HttpEmitter::sendAll(const std::stop_token& stop) {
    milliseconds pause = kFirstPause;
    Lock lock(mutex_);
    while (std::optional<Batch> batch = awaitBatch(lock)) {
        const bool isLastChance = isClosing_;
        lock.unlock();
        const Result<> posted = post(*batch, stop);
        lock.lock();
        isAway_ = !posted && posted.error().code != ErrorCode::kNotAllowed;
        if (!isAway_) {
            pause = kFirstPause;
            if (!posted) losses_.note(batch->numEvents, posted.error().message);
        } else if (isLastChance || stop.stop_requested()) {
            while (!sealed_.empty()) batch->numEvents += takeOldest().numEvents;
            losses_.note(batch->numEvents, posted.error().message);
        } else {
            if (pause == kFirstPause)
                logWarning("The HTTP emitter keeps its events for later. {}", posted.error().message);
            numSealedBytes_ += batch->text.size();
            sealed_.push_front(std::move(*batch));
            dropOverflow();
            changed_.wait_for(lock, pause, [&] { return isClosing_; });
            pause = std::min(pause * 2, kLongestPause);
        }
    }
    hasEnded_ = true;
    changed_.notify_all();
}

Result<> HttpEmitter::post(const Batch& batch, const std::stop_token& stop) {
    const auto response = client_.fetch({.method = "POST",
                                         .url = settings_.url,
                                         .headers = settings_.headers,
                                         .body = settings_.compresses ? gzipped(batch.text) : batch.text,
                                         .timeout = settings_.callTimeout,
                                         .onBodyPiece = [](std::string_view) {}},
                                        stop);
    if (!response && stop.stop_requested()) {
        return failed(ErrorCode::kTimeout, "{} had not answered when the node stopped.", authorityOf(settings_.url));
    }
    if (!response) return tl::make_unexpected(response.error());
    const int status = response->status;
    if (status / 100 == 2) return {};
    const bool mayPass = status >= 500 || status == 408 || status == 429;
    return failed(mayPass ? ErrorCode::kUnavailable : ErrorCode::kNotAllowed, "{} answered {}.",
                  authorityOf(settings_.url), status);
}

}  // namespace henge
