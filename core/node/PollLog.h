#pragma once

#include <map>
#include <mutex>
#include <string>
#include "core/base/Time.h"

namespace henge {

/// Who follows this node's segments in Smile, as only Druid's Coordinators and Brokers do. Any thread may call.
class PollLog {
public:
    struct Peer {
        int numOpen = 0;
        /// When a poll of its last began or ended.
        Millis lastSeenAt = 0;
    };

    void begin(const std::string& address) { note(address, 1); }
    void end(const std::string& address) { note(address, -1); }

    /// By numeric address.
    std::map<std::string, Peer> peers() const;

private:
    void note(const std::string& address, int change);

    mutable std::mutex mutex_;
    std::map<std::string, Peer> peers_;
};

}  // namespace henge
