#include "core/node/cluster/MembershipSettings.h"

#include "core/base/NestedProperties.h"
#include "core/node/NodeSettings.h"

namespace henge {

namespace {

template <class T>
T settingFrom(Result<T> value, std::string_view key) {
    if (!value) fail(ErrorCode::kInvalidInput, "{} is wrong. {}", key, value.error().message);
    return std::move(*value);
}

ZooKeeperAccess readAccess(const Properties& properties, const std::string& hosts) {
    ZooKeeperAccess access{settingFrom(ZooKeeperEnsemble::parse(hosts), "druid.zk.service.host")};
    // With less, the client gives a connection up before it is made. Servers raise it to 4 s by default.
    access.sessionTimeout = std::max(
        kSecond, properties.integerOr("druid.zk.service.sessionTimeoutMs", access.sessionTimeout, 0, INT32_MAX));
    access.authScheme = properties.find("druid.zk.service.authScheme").value_or(access.authScheme);
    const std::optional<std::string> user = properties.find("druid.zk.service.user");
    const std::string password = user ? readSecret(properties, "druid.zk.service.pwd").value_or("") : "";
    if (!password.empty()) access.credentials = *user + ":" + password;
    access.isPrivate = properties.flagOr("druid.zk.service.acl", false);
    if (access.isPrivate && access.credentials.empty()) {
        fail(ErrorCode::kInvalidInput,
             "druid.zk.service.acl needs druid.zk.service.user and druid.zk.service.pwd; SASL is not supported.");
    }
    return access;
}

ZooKeeperLayout readLayout(const Properties& properties) {
    const auto read = [&](std::string_view name, std::string& path) {
        const std::string key = "druid.zk.paths." + std::string(name);
        if (const auto text = properties.find(key)) path = settingFrom(normalZooKeeperPath(*text), key);
    };
    std::string base = "/druid";
    read("base", base);
    ZooKeeperLayout paths = ZooKeeperLayout::under(base);
    read("announcementsPath", paths.announcements);
    read("liveSegmentsPath", paths.segments);
    read("loadQueuePath", paths.loadQueue);
    read("coordinatorPath", paths.coordinator);
    return paths;
}

AnnouncerSettings readAnnouncer(const Properties& properties) {
    const AnnouncerSettings defaults;
    const auto count = [&](std::string_view key, size_t fallback, int64_t low, int64_t high) {
        return static_cast<size_t>(properties.integerOr(key, static_cast<int64_t>(fallback), low, high));
    };
    return {
        .segmentsPerNode = count("druid.announcer.segmentsPerNode", defaults.segmentsPerNode, 1, INT32_MAX),
        .maxBytesPerNode = count("druid.announcer.maxBytesPerNode", defaults.maxBytesPerNode, 1 << 10, 1 << 20),
        .skipsLoadSpec = properties.flagOr("druid.announcer.skipLoadSpec", false),
        .skipsDimensionsAndMetrics = properties.flagOr("druid.announcer.skipDimensionsAndMetrics", false),
        .skipsSegments = properties.flagOr("druid.announcer.skipSegmentAnnouncementOnZk", false),
    };
}

Millis readPeriod(const Properties& properties, std::string_view key, Millis fallback, Millis least) {
    const Millis period = properties.periodOr(key, fallback);
    if (period < least || period > kDay) {
        fail(ErrorCode::kInvalidInput, "{} must be from PT{}S to P1D.", key, least / kSecond);
    }
    return period;
}

HostAndPort addressOf(const NodeSettings& node) {
    if (!HostAndPort::parse(HostAndPort{node.host, 1}.str())) {
        fail(ErrorCode::kInvalidInput, "druid.host is \"{}\", which is no host name or address.", node.host);
    }
    return {node.host, node.port};
}

int64_t capacityOf(const NodeSettings& node) {
    // The Coordinator adds up a tier's sizes, so a location without a limit must not make that overflow.
    constexpr int64_t kBoundless = int64_t{1} << 50;
    int64_t total = 0;
    for (const CacheLocation& location : node.locations) total += std::min(location.maxBytes, kBoundless);
    return node.maxServerBytes.value_or(total);
}

}  // namespace

ZooKeeperLayout ZooKeeperLayout::under(const std::string& base) {
    return {base + "/internal-discovery", base + "/announcements", base + "/segments", base + "/loadQueue",
            base + "/coordinator"};
}

std::optional<MembershipSettings> MembershipSettings::ofNode(const NodeSettings& node) {
    const Properties& properties = node.properties;
    const std::optional<std::string> hosts = properties.find("druid.zk.service.host");
    if (!hosts || !properties.flagOr("druid.zk.service.enabled", true)) return std::nullopt;
    MembershipSettings settings{
        .zooKeeper = readAccess(properties, *hosts),
        .paths = readLayout(properties),
        .compresses = properties.flagOr("druid.zk.service.compress", true),
        .announcer = readAnnouncer(properties),
        .address = addressOf(node),
        .service = node.service,
        .tier = node.tier,
        .priority = node.priority,
        .maxBytes = capacityOf(node),
        .presumesHttpInventory = properties.find("druid.serverview.type") != "batch",
    };
    if (properties.find("druid.escalator.type") == "basic") {
        settings.user = properties.find("druid.escalator.internalClientUsername").value_or("");
        settings.password = readSecret(properties, "druid.escalator.internalClientPassword").value_or("");
    }
    settings.pollPatience = readPeriod(properties, "henge.cluster.pollPatience", settings.pollPatience, kSecond);
    settings.rejoinDelay = readPeriod(properties, "henge.cluster.rejoinDelay", settings.rejoinDelay, 0);
    return settings;
}

}  // namespace henge
