#include "core/operations/metrics/LatencyCollector.h"

#include <cmath>

#include "core/base/Units.h"
#include "core/monitor/metrics/EmitterReceiver.h"
#include "core/monitor/metrics/PrometheusReader.h"
#include "core/monitor/metrics/RequestLogFollower.h"
#include "core/net/HttpClient.h"

namespace henge {

namespace {

constexpr Millis kRetryPeriod = 2 * kSecond;

/// False once it is stopped.
bool rest(Millis millis, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(millis), [] { return false; });
    return !stop.stop_requested();
}

bool isAmong(const LatencySource& source, const std::vector<LatencySource>& sources) {
    return std::ranges::find(sources, source) != sources.end();
}

}  // namespace

void LatencyCollector::setSources(const std::vector<LatencySource>& sources) {
    const std::lock_guard changing(changeMutex_);
    std::vector<LatencySource> logs;
    {
        const std::lock_guard lock(statusMutex_);
        std::erase_if(statuses_, [&](const LatencySourceStatus& status) { return !isAmong(status.source, sources); });
        for (const LatencySource& source : sources) {
            if (std::ranges::count(statuses_, source, &LatencySourceStatus::source) == 0) statuses_.push_back({source});
            if (source.feed == LatencyFeed::kRequestLog) logs.push_back(source);
        }
    }
    statusChanged_.notify_all();

    workers_.remove_if([&](const Worker& worker) { return !isAmong(worker.source, sources); });
    for (const LatencyFeed feed : {LatencyFeed::kEmitter, LatencyFeed::kPrometheus}) {
        if (std::ranges::count(sources, feed, &LatencySource::feed) == 0) store_.clear(feed);
    }
    for (const LatencySource& source : sources) {
        if (source.feed == LatencyFeed::kRequestLog || std::ranges::count(workers_, source, &Worker::source) > 0)
            continue;
        workers_.push_back({source, std::jthread([this, source](const std::stop_token& stop) {
                                source.feed == LatencyFeed::kEmitter ? receive(source, stop) : scrape(source, stop);
                            })});
    }

    if (logs == logs_) return;
    logThread_ = {};
    if (!follower_ || !std::ranges::all_of(logs_, [&](const LatencySource& log) { return isAmong(log, logs); })) {
        store_.clear(LatencyFeed::kRequestLog);
        follower_ = std::make_shared<RequestLogFollower>(store_);
    }
    logs_ = logs;
    if (!logs.empty()) logThread_ = std::jthread([this, logs](const std::stop_token& stop) { followLogs(logs, stop); });
}

std::vector<LatencySourceStatus> LatencyCollector::statuses() const {
    const std::lock_guard lock(statusMutex_);
    return statuses_;
}

void LatencyCollector::waitUntilSettled(const std::stop_token& stop) const {
    std::unique_lock lock(statusMutex_);
    statusChanged_.wait(lock, stop, [&] { return std::ranges::all_of(statuses_, &LatencySourceStatus::isSettled); });
}

void LatencyCollector::publish(const LatencySource& source, bool isWorking, std::string progress, std::string problem) {
    const std::lock_guard lock(statusMutex_);
    const auto status = std::ranges::find(statuses_, source, &LatencySourceStatus::source);
    if (status != statuses_.end()) *status = {source, true, isWorking, std::move(progress), std::move(problem)};
    statusChanged_.notify_all();
}

void LatencyCollector::followLogs(const std::vector<LatencySource>& logs, const std::stop_token& stop) {
    for (Millis pause = 0; rest(pause, stop);) {
        const Stopwatch watch;
        for (const LatencySource& log : logs) {
            const LogReading reading = follower_->catchUp(log.place, stop);
            if (stop.stop_requested()) return;
            std::string progress = countOf(reading.numRequests, "request") + " in " + countOf(reading.numFiles, "file");
            if (reading.numSkipped > 0) progress += ", " + countOf(reading.numSkipped, "line") + " skipped";
            publish(log, reading.numRequests > 0, std::move(progress), reading.problem);
        }
        // A large folder is listed less often.
        pause = std::clamp<Millis>(std::llround(watch.elapsedMillis() * 20), kSecond, 10 * kSecond);
    }
}

void LatencyCollector::scrape(const LatencySource& source, const std::stop_token& stop) {
    HttpClient client(route_);
    PrometheusReader reader(store_, std::string(authorityOf(source.place)));
    for (Millis pause = 0; rest(pause, stop); pause = scrapePeriod_) {
        const Result<size_t> numSeries = attempt([&] {
            const HttpResponse reply = orThrow(client.fetch({.url = source.place,
                                                             .headers = {"Accept: text/plain;version=0.0.4"},
                                                             .acceptsGzip = true,
                                                             .maxBodyBytes = size_t{64} << 20},
                                                            stop));
            if (reply.status != 200) fail(ErrorCode::kUnavailable, "It answered with HTTP status {}.", reply.status);
            return reader.readScrape(reply.body, now());
        });
        if (!numSeries) {
            publish(source, false, "Not scraped", numSeries.error().message);
        } else {
            publish(source, true, fmt::format("{} series, every {}", *numSeries, formatAge(scrapePeriod_)),
                    *numSeries > 0 ? "" : "It has no query_time histogram of Druid's yet.");
        }
    }
}

void LatencyCollector::receive(const LatencySource& source, const std::stop_token& stop) {
    const auto onPost = [&](int64_t numEvents, const std::string& problem) {
        publish(source, true, countOf(numEvents, "event") + " received", problem);
    };
    for (Millis pause = 0; rest(pause, stop); pause = kRetryPeriod) {
        const Result<> outcome = attempt([&] {
            const EmitterReceiver receiver(HostAndPort::parse(source.place).value_or(HostAndPort()), store_, onPost);
            publish(source, true, "Listening", "");
            while (rest(kHour, stop)) continue;
        });
        if (!outcome) publish(source, false, "Not listening", outcome.error().message);
    }
}

}  // namespace henge
