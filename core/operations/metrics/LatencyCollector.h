#pragma once

#include <condition_variable>
#include <list>
#include <thread>
#include "core/monitor/metrics/LatencyStore.h"
#include "core/operations/metrics/LatencySource.h"

namespace henge {

class HttpRoute;
class RequestLogFollower;

struct LatencySourceStatus {
    LatencySource source;
    /// False until its first reading has ended, well or badly.
    bool isSettled = false;
    /// Whether it listens, was scraped, or has given a request.
    bool isWorking = false;
    /// "1,200 requests in 3 files"
    std::string progress;
    std::string problem;

    bool operator==(const LatencySourceStatus&) const = default;
};

/// Keeps a store filled from a set of sources, each on a thread of its own. It tries a failing source again and again.
/// Any thread may call. `statuses` never blocks, but `setSources` and the destructor wait for threads to end.
class LatencyCollector {
public:
    /// Scrapes take `route`, if there is one.
    explicit LatencyCollector(std::shared_ptr<const HttpRoute> route = nullptr, Millis scrapePeriod = 15 * kSecond)
        : route_(std::move(route)), scrapePeriod_(scrapePeriod) {}

    /// Sources that stay go on undisturbed. What a log gave leaves with it, and the rest with the last of its kind.
    void setSources(const std::vector<LatencySource>& sources);

    std::vector<LatencySourceStatus> statuses() const;
    void waitUntilSettled(const std::stop_token& stop = {}) const;
    const LatencyStore& store() const { return store_; }

private:
    struct Worker {
        LatencySource source;
        std::jthread thread;
    };

    void followLogs(const std::vector<LatencySource>& logs, const std::stop_token& stop);
    void scrape(const LatencySource& source, const std::stop_token& stop);
    void receive(const LatencySource& source, const std::stop_token& stop);
    void publish(const LatencySource& source, bool isWorking, std::string progress, std::string problem);

    std::shared_ptr<const HttpRoute> route_;
    Millis scrapePeriod_;
    LatencyStore store_;
    mutable std::mutex statusMutex_;
    mutable std::condition_variable_any statusChanged_;
    std::vector<LatencySourceStatus> statuses_;
    std::mutex changeMutex_;
    std::vector<LatencySource> logs_;
    /// One for all the logs, so that a file under two sources is read once.
    std::shared_ptr<RequestLogFollower> follower_;
    std::jthread logThread_;
    std::list<Worker> workers_;
};

}  // namespace henge
