#pragma once

#include <gmock/gmock.h>
#include <set>
#include "core/base/JsonParser.h"
#include "core/net/Gzip.h"
#include "core/net/ZooKeeperWriter.h"
#include "core/node/HistoricalNode.h"
#include "core/node/cluster/Membership.h"
#include "tests/support/FakeDruid.h"

namespace henge {

/// A real ZooKeeper, a node that has yet to join, and a session that looks on. The node opens no port.
class MemberFixture : public testing::Test {
protected:
    using Kind = ZooKeeperCall::Kind;
    using Stage = MembershipState::Stage;

    static inline const std::string kName = "127.0.0.1:8083";
    static inline const std::string kDiscovery = "/druid/internal-discovery/HISTORICAL/" + kName;
    static inline const std::string kAnnouncement = "/druid/announcements/" + kName;
    static inline const std::string kSegments = "/druid/segments/" + kName;
    static inline const std::string kQueue = "/druid/loadQueue/" + kName;

    /// A segment that loads without files.
    static Json tombstone(int day) {
        return segmentJson("shop", day).set("loadSpec", Json::Object{{"type", "tombstone"}}).set("size", 1);
    }

    void load(int firstDay, int numDays) {
        for (int i = 0; i < numDays; ++i) node.load({SegmentDescriptor::fromJson(tombstone(firstDay + i))});
        node.queue().waitUntilIdle();
    }

    void join() { membership.emplace(node, settings); }

    bool reaches(Stage stage) {
        return eventually([&] { return membership->state().stage == stage; });
    }

    ZooKeeperCall look(Kind kind, const std::string& path) {
        if (!onlooker)
            onlooker.emplace(settings.zooKeeper, ZooKeeperWriter::Listener{[](const std::string&) {}, [] {}},
                             std::stop_token());
        return onlooker->run(kind, path);
    }

    bool exists(const std::string& path) { return look(Kind::kExistence, path).isDone(); }

    /// Null if there is no such node.
    Json read(const std::string& path) {
        const ZooKeeperCall call = look(Kind::kData, path);
        return call.isDone() ? parseJson(orThrow(inflatedIfGzip(call.data, 1 << 20))) : Json();
    }

    std::multiset<std::string> announcedIds() {
        std::multiset<std::string> ids;
        for (const std::string& child : look(Kind::kChildren, kSegments).children) {
            const Json batch = read(fmt::format("{}/{}", kSegments, child));
            for (const Json& segment : batch.asArray()) ids.insert(idOf(segment));
        }
        return ids;
    }

    /// Whether ZooKeeper comes to list the server, and each segment that it serves once.
    bool getsInStep() {
        std::multiset<std::string> served;
        for (const SegmentChange& each : node.served().listAll().changes) served.insert(each.segment.id().str());
        return eventually([&] { return exists(kDiscovery) && exists(kAnnouncement) && announcedIds() == served; });
    }

    ZooKeeperServer zooKeeper;
    TemporaryFolder folder;
    HistoricalNode node{NodeSettings{.locations = {{folder.path() / "cache", 1 << 30}}}};
    MembershipSettings settings{.zooKeeper = {orThrow(ZooKeeperEnsemble::parse(zooKeeper.address()))}};
    std::optional<ZooKeeperWriter> onlooker;
    std::optional<Membership> membership;
};

}  // namespace henge
