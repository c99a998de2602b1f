#pragma once

#include "core/base/Result.h"
#include "core/net/ZooKeeperEnsemble.h"

namespace henge {

// This machine's addresses. These may look names up, so they block; they send nothing to the address itself.

/// The numeric address from which this machine reaches ZooKeeper. Throws kUnavailable.
std::string localAddressToward(const ZooKeeperEnsemble& ensemble, const std::stop_token& stop);

/// Whether a node could listen there, and be told apart by it. A port of 0 checks the host alone.
Result<> checkListenable(const HostAndPort& address);

bool isLoopback(const std::string& host);

}  // namespace henge
