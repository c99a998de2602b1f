#pragma once

#include <string>
#include "core/base/Time.h"
#include "core/net/ZooKeeperEnsemble.h"

namespace henge {

/// What a session needs to know.
struct ZooKeeperAccess {
    ZooKeeperEnsemble ensemble;
    /// The server may grant another.
    Millis sessionTimeout = 30 * kSecond;
    std::string authScheme = "digest";
    /// "user:password" for digest; empty for none.
    std::string credentials;
    /// New nodes are closed to every other identity. It needs credentials.
    bool isPrivate = false;
};

}  // namespace henge
