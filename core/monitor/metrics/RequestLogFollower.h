#pragma once

#include <map>
#include <stop_token>
#include "core/base/Files.h"
#include "core/monitor/metrics/LatencyStore.h"
#include "core/monitor/metrics/RequestLineReader.h"

namespace henge {

struct LogReading {
    int64_t numFiles = 0;
    /// Lines that are requests.
    int64_t numRequests = 0;
    int64_t numSkipped = 0;
    /// The first file that cannot be read, or else the first line that was skipped.
    std::string problem;
};

/// Reads request logs into a store, plain or gzipped, and then whatever is added to them. It knows a log by its first
/// request and not by its name, so one that is renamed, copied or compressed is not read again. For one thread.
class RequestLogFollower {
public:
    explicit RequestLogFollower(LatencyStore& store) : store_(store) {}

    /// Reads what is new in a file, or in the files below a folder. The counts include earlier calls.
    LogReading catchUp(const Path& root, const std::stop_token& stop = {});

private:
    /// What has been read of one log, under whichever name.
    struct Progress {
        /// From the start of its first request.
        int64_t numBytes = 0;
        int64_t numLines = 0;
        int64_t numRequests = 0;
        int64_t numSkipped = 0;
        std::string firstSkipped;
    };
    struct Sighting {
        std::pair<uintmax_t, std::filesystem::file_time_type> sizeAndTime;
        /// Null while it has no request.
        const Progress* progress = nullptr;
        std::string problem;
    };

    void look(const Path& file, const std::string& server, Sighting& sighting, const std::stop_token& stop);
    void read(const Path& file, const std::string& server, Sighting& sighting, const std::stop_token& stop);

    LatencyStore& store_;
    /// By the hash of the first request.
    std::map<size_t, Progress> logs_;
    /// By root, then file.
    std::map<Path, std::map<Path, Sighting>> sightings_;
    /// By server, since SQL can be logged in the next day's file.
    std::map<std::string, RequestLineReader> readers_;
};

/// A log does not name its server, so its path must: "broker1" for broker1/2024-01-31.log or broker1.log.
std::string serverOfLog(const Path& root, const Path& file);

}  // namespace henge
