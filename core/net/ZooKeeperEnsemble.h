#pragma once

#include <stop_token>
#include <vector>

#include "core/base/Result.h"
#include "core/base/Time.h"
#include "core/net/HostAndPort.h"

namespace henge {

struct ZooKeeperEnsemble {
    std::vector<HostAndPort> members;
    /// Goes before every path. Empty, or "/a/b".
    std::string chroot;

    /// Reads "HOST[:PORT][,...][/CHROOT]".
    static Result<ZooKeeperEnsemble> parse(std::string_view text);

    /// The numeric address of the first member to say that it is a serving ZooKeeper. The C client cannot do this job:
    /// it blocks on name lookups, gives up if one name is unknown, and never tells why it cannot connect.
    Result<HostAndPort> findServingMember(Millis patience, const std::stop_token& stop) const;
};

/// As "/a/b", or empty for the root. The leading slash is optional, as in Druid's settings.
Result<std::string> normalZooKeeperPath(std::string_view text);

}  // namespace henge
