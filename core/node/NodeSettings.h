#pragma once

#include <optional>
#include <string>
#include <vector>
#include "core/base/Files.h"
#include "core/base/Platform.h"
#include "core/base/Properties.h"

namespace henge {

struct CacheLocation {
    Path folder;
    int64_t maxBytes = 0;
    /// The share of its file system that a load must leave free.
    double freeSpacePercent = 0;
};

/// The order in which a load tries the locations.
enum class LocationStrategy : uint8_t { kLeastBytesUsed, kRoundRobin, kRandom, kMostAvailableSize };

struct NodeSettings {
    /// At least one.
    std::vector<CacheLocation> locations;
    LocationStrategy locationStrategy = LocationStrategy::kLeastBytesUsed;
    /// Holds the descriptors, if they are not in the first location's "info_dir".
    std::optional<Path> infoFolder;
    /// Whether a start serves what the cache lists without opening it first.
    bool trustsCache = true;
    bool isReadOnly = false;
    int64_t maxHotBytes = physicalMemoryBytes() / 8;
    size_t numQueryThreads = numUsableCores();
    size_t numLoadingThreads = 2;
    /// The address to listen on.
    std::string bindHost = "127.0.0.1";
    uint16_t port = 8083;
    /// The name by which peers call this node.
    std::string host = "127.0.0.1";
    std::string service = "druid/historical";
    std::string tier = "_default_tier";
    int32_t priority = 0;
    /// What the Coordinator plans by, if that is not the cache's size.
    std::optional<int64_t> maxServerBytes;
    /// How long a dropped segment still answers queries, so that Brokers can learn of the drop first.
    Millis dropDelay = 0;
    /// All settings as given. The node's parts read their own.
    Properties properties;

    /// From Druid's runtime.properties. Throws kInvalidInput or kUnsupported, naming the setting.
    static NodeSettings fromProperties(const Properties& properties);
};

}  // namespace henge
