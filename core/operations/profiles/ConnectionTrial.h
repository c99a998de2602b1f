#pragma once

#include <stop_token>
#include <vector>
#include "core/client/ClusterAddress.h"

namespace henge {

/// One thing that a connection needs, and how far it can be reached from here.
struct TrialFinding {
    enum class Reach : uint8_t { kReached, kPartly, kNotReached, kNotTried };

    /// "ZooKeeper", "Historicals"
    std::string part;
    Reach reach = Reach::kReached;
    std::string detail;
    /// What Henge cannot show or do for it; empty if nothing.
    std::string hides;
};

/// Connects once, and makes one cheap call to each server that Henge would call. The first finding is about the way
/// in, and if that is not reached it is the only one. Blocks. It fails only for an address that is not well formed.
Result<std::vector<TrialFinding>> tryConnection(const ClusterAddress& address, const std::stop_token& stop);

}  // namespace henge
