#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/model/Name.h"

namespace henge {

enum class ServerRole : uint8_t {
    kHistorical,
    kBroker,
    kCoordinator,
    kOverlord,
    kRouter,
    kIndexer,
    kMiddleManager,
    kPeon
};

/// "Historical", "Middle Manager"
std::string_view roleName(ServerRole role);

/// One role of one process. A Coordinator that is also the Overlord is two of these, with one name.
struct Server {
    /// "host:port", or "embedded".
    Name name;
    ServerRole role = ServerRole::kHistorical;
    /// "http://host:port". Empty for the embedded node.
    std::string url;
    /// Empty unless it holds segments.
    Name tier;
    int32_t priority = 0;
    int64_t maxBytes = 0;
    /// 0 if unknown.
    int64_t startedAt = 0;
    /// False for a Historical that ZooKeeper lists only under "announcements".
    bool isDiscovered = true;
    /// Its machine's RAM, which only the newest releases announce; 0 if unknown.
    int64_t ramBytes = 0;

    bool operator==(const Server&) const = default;
};

}  // namespace henge
