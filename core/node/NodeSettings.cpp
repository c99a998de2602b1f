#include "core/node/NodeSettings.h"

#include <set>
#include "core/base/Log.h"
#include "core/base/Nearest.h"
#include "core/base/Result.h"
#include "core/net/ZooKeeperEnsemble.h"
#include "core/node/UnsupportedSettings.h"

namespace henge {

namespace {

constexpr std::string_view kLocationsKey = "druid.segmentCache.locations";
constexpr Millis kDruidsDropDelay = 30 * kSecond;

CacheLocation readLocation(const Json& json) {
    CacheLocation location{json.text("path"), INT64_MAX};
    for (const auto& [name, value] : json.asObject()) {
        // Druid ignores a member that it does not know, which leaves the cache without a limit.
        if (const auto meant = nearestName(name, {"maxSize", "freeSpacePercent"}); meant && *meant != name) {
            fail(ErrorCode::kInvalidInput, "\"{}\" must be spelled \"{}\".", name, *meant);
        }
    }
    if (location.folder.empty()) fail(ErrorCode::kInvalidInput, "A \"path\" is empty.");
    if (const auto size = json.optionalText("maxSize")) {
        const auto maxBytes = parseByteSize(*size);
        if (!maxBytes) fail(ErrorCode::kInvalidInput, "\"{}\" is not a size such as 500m, 20g or 2GiB.", *size);
        location.maxBytes = *maxBytes;
    }
    if (json.has("freeSpacePercent")) location.freeSpacePercent = json["freeSpacePercent"].asDouble();
    if (!(location.freeSpacePercent >= 0)) fail(ErrorCode::kInvalidInput, "\"freeSpacePercent\" cannot be negative.");
    return location;
}

std::vector<CacheLocation> readLocations(const Properties& properties) {
    const Json list = properties.json(kLocationsKey);
    if (list.isNull()) {
        fail(ErrorCode::kInvalidInput, R"({} is not set; give it as [{{"path": "cache", "maxSize": "20g"}}].)",
             kLocationsKey);
    }
    std::vector<CacheLocation> locations;
    const auto read = attempt([&] {
        std::set<Path> folders;
        for (const Json& json : list.asArray()) {
            const Path& folder = locations.emplace_back(readLocation(json)).folder;
            if (!folders.insert((folder / "").lexically_normal()).second) {
                fail(ErrorCode::kInvalidInput, "It lists {} twice.", folder.string());
            }
        }
        if (locations.empty()) fail(ErrorCode::kInvalidInput, "The list is empty.");
    });
    if (!read) fail(ErrorCode::kInvalidInput, "{} is wrong. {}", kLocationsKey, read.error().message);
    return locations;
}

LocationStrategy readStrategy(const Properties& properties) {
    constexpr std::string_view kKey = "druid.segmentCache.locationSelector.strategy";
    const std::string name = properties.find(kKey).value_or("leastBytesUsed");
    if (name == "leastBytesUsed") return LocationStrategy::kLeastBytesUsed;
    if (name == "roundRobin") return LocationStrategy::kRoundRobin;
    if (name == "random") return LocationStrategy::kRandom;
    if (name == "mostAvailableSize") return LocationStrategy::kMostAvailableSize;
    fail(ErrorCode::kInvalidInput, "{} is \"{}\", but must be leastBytesUsed, roundRobin, random or mostAvailableSize.",
         kKey, name);
}

std::optional<std::string> zooKeeperToJoin(const Properties& properties) {
    return properties.flagOr("druid.zk.service.enabled", true) ? properties.find("druid.zk.service.host")
                                                               : std::nullopt;
}

bool isElsewhere(const std::string& zooKeeper) {
    const auto ensemble = ZooKeeperEnsemble::parse(zooKeeper);
    return ensemble && std::ranges::any_of(ensemble->members, [](const HostAndPort& member) {
               return member.host != "localhost" && member.host != "::1" && !member.host.starts_with("127.");
           });
}

/// Settings that Henge does not read are ignored, but a slip in one of these would go unnoticed and do harm.
void warnOfSlips(const Properties& properties) {
    static const std::vector<std::string> kWeighty{"druid.server.tier", "druid.server.maxSize", "druid.zk.service.host",
                                                   "druid.zk.paths.base", "henge.hotColumns.maxSize"};
    constexpr size_t kMostEdits = 2;
    for (const auto& [key, value] : properties.asWritten()) {
        const auto meant = nearestName(key, kWeighty, kMostEdits);
        if (meant && !properties.asWritten().contains(*meant))
            logWarning("{} is ignored. Did you mean {}?", key, *meant);
    }
}

/// Druid listens on every address unless told otherwise. Without authentication that is no safe default, so it is
/// kept for a node that has no address of its own and peers on other machines.
void readAddress(const Properties& properties, NodeSettings& settings) {
    const int64_t olderPort = properties.integerOr("druid.port", settings.port, 0, UINT16_MAX);
    settings.port = properties.integerOr("druid.plaintextPort", olderPort, 0, UINT16_MAX);
    if (const auto host = properties.find("druid.host")) {
        const auto withPort = HostAndPort::parse(*host);
        if (withPort && withPort->port != settings.port && properties.find("druid.plaintextPort")) {
            fail(ErrorCode::kInvalidInput, "druid.host is {}, but druid.plaintextPort is {}.", *host, settings.port);
        }
        if (withPort) settings.port = withPort->port;
        const auto address = HostAndPort::parse(*host, 1);
        settings.host = address ? address->host : *host;
        settings.bindHost = properties.flagOr("druid.bindOnHost", true) ? settings.host : "0.0.0.0";
    } else if (const auto zooKeeper = zooKeeperToJoin(properties); zooKeeper && isElsewhere(*zooKeeper)) {
        settings.host = canonicalHostName();
        settings.bindHost = properties.flagOr("druid.bindOnHost", false) ? settings.host : "0.0.0.0";
    }
}

}  // namespace

NodeSettings NodeSettings::fromProperties(const Properties& properties) {
    refuseUnsupportedSettings(properties);
    warnOfSlips(properties);
    NodeSettings settings{.locations = readLocations(properties),
                          .locationStrategy = readStrategy(properties),
                          .infoFolder = properties.find("druid.segmentCache.infoDir"),
                          .trustsCache = properties.flagOr("druid.segmentCache.lazyLoadOnStart", false),
                          .properties = properties};
    const auto count = [&](std::string_view key, size_t fallback) {
        return static_cast<size_t>(properties.integerOr(key, static_cast<int64_t>(fallback), 1, 4096));
    };
    settings.numQueryThreads = count("druid.processing.numThreads", settings.numQueryThreads);
    settings.numLoadingThreads = count("druid.segmentCache.numLoadingThreads", settings.numLoadingThreads);
    settings.maxHotBytes = properties.bytesOr("henge.hotColumns.maxSize", settings.maxHotBytes);
    readAddress(properties, settings);
    settings.service = properties.find("druid.service").value_or(settings.service);
    settings.tier = properties.find("druid.server.tier").value_or(settings.tier);
    settings.priority = static_cast<int32_t>(properties.integerOr("druid.server.priority", 0, INT32_MIN, INT32_MAX));
    if (const int64_t maxBytes = properties.bytesOr("druid.server.maxSize", 0)) settings.maxServerBytes = maxBytes;
    settings.dropDelay = properties.integerOr("druid.segmentCache.dropSegmentDelayMillis",
                                              zooKeeperToJoin(properties) ? kDruidsDropDelay : 0, 0, INT32_MAX);
    return settings;
}

}  // namespace henge
