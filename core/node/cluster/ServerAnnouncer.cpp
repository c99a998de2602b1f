#include "core/node/cluster/ServerAnnouncer.h"

#include <algorithm>
#include "core/net/Gzip.h"

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;
using Outcome = ZooKeeperCall::Outcome;

Json discoveryRecord(const MembershipSettings& settings, Millis startTime) {
    const Json::Object process{
        {"service", settings.service},
        {"host", settings.address.host},
        {"bindOnHost", false},
        {"plaintextPort", settings.address.port},
        {"port", -1},
        {"tlsPort", -1},
        {"enablePlaintextPort", true},
        {"enableTlsPort", false},
    };
    // Druid itself writes "type" twice up to 36, which later readers cannot take. All from 0.23 on read this form.
    const Json::Object service{
        {"type", "dataNodeService"},  {"tier", settings.tier},         {"maxSize", settings.maxBytes},
        {"serverType", "historical"}, {"priority", settings.priority},
    };
    return Json::Object{{"druidNode", process},
                        {"nodeType", "historical"},
                        {"services", Json::Object{{"dataNodeService", service}}},
                        {"startTime", formatTime(startTime)}};
}

Json announcement(const MembershipSettings& settings) {
    return Json::Object{
        {"name", settings.address.str()}, {"host", settings.address.str()}, {"hostAndTlsPort", Json()},
        {"maxSize", settings.maxBytes},   {"type", "historical"},           {"tier", settings.tier},
        {"priority", settings.priority},
    };
}

}  // namespace

ServerAnnouncer::ServerAnnouncer(ZooKeeperWriter& zooKeeper, const MembershipSettings& settings, NameRights& rights)
    : zooKeeper_(zooKeeper),
      settings_(settings),
      rights_(rights),
      discoveryPath_(settings.paths.discovery + "/HISTORICAL/" + settings.address.str()),
      announcementPath_(settings.paths.announcements + "/" + settings.address.str()) {}

bool ServerAnnouncer::claim() {
    const auto records = zooKeeper_.run({{Kind::kExistence, discoveryPath_}, {Kind::kExistence, announcementPath_}});
    const auto isOwn = [&](const ZooKeeperCall& record) {
        return record.isDone() && record.owner == zooKeeper_.sessionId();
    };
    std::vector<ZooKeeperCall> removals;
    for (const ZooKeeperCall& record : records) {
        if (!record.isDone() || isOwn(record)) continue;
        // A persistent record is nobody's, and would never go by itself.
        if (!rights_.mayReplaceAny && record.owner != rights_.ownSession && record.owner != 0) return false;
        removals.push_back({Kind::kRemove, record.path});
    }
    zooKeeper_.run(std::move(removals));
    rights_ = {.mayReplaceAny = false, .ownSession = zooKeeper_.sessionId()};
    isAnnounced_ = isOwn(records.back());
    if (!isOwn(records.front()) && !create(discoveryPath_, discoveryRecord(settings_, startTime_))) return false;
    hasClaimed_ = true;
    return true;
}

void ServerAnnouncer::announce() {
    // If another process is quicker, the watch fires and the next claim fails.
    if (!isAnnounced_) create(announcementPath_, announcement(settings_));
    isAnnounced_ = true;
}

bool ServerAnnouncer::create(const std::string& path, const Json& record) {
    const std::string data = settings_.compresses ? gzipped(record.dump()) : record.dump();
    while (true) {
        const Outcome outcome = zooKeeper_.run(Kind::kCreateEphemeral, path, data).outcome;
        if (outcome != Outcome::kNoNode) return outcome == Outcome::kDone;
        zooKeeper_.ensurePath(path.substr(0, path.rfind('/')));
    }
}

}  // namespace henge
