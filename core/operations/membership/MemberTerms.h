#pragma once

#include <string>
#include "core/model/Name.h"
#include "core/net/HostAndPort.h"

namespace henge {

/// How this machine serves a cluster. In a wish, what is empty or zero is left to the plan.
struct MemberTerms {
    /// The node both listens and advertises itself there.
    std::string host;
    uint16_t port = 0;
    Name tier;
    int64_t maxBytes = 0;

    /// As the cluster lists it.
    Name server() const { return Name(HostAndPort{host, port}.str()); }

    bool operator==(const MemberTerms&) const = default;
};

/// Joining or leaving. It is no Action, because it lasts only as long as the window that does it.
struct MembershipChange {
    bool isJoin = true;
    MemberTerms terms;
};

}  // namespace henge
