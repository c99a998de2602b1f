#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "core/monitor/SnapshotBuilder.h"
#include "core/monitor/SnapshotStore.h"

namespace henge {

namespace {

using testing::ElementsAre;
using Kind = Activity::Kind;
using State = Freshness::State;

const Name kFirst("first:1");
const Name kSecondServer("second:1");

SegmentSummary segment(int day, const char* version = "v1", const char* dataSource = "shop") {
    return {{Name(dataSource), {day * kDay, (day + 1) * kDay}, Name(version)}, 100 + day};
}

std::vector<Kind> kindsIn(const ClusterSnapshot& snapshot) {
    std::vector<Kind> kinds;
    for (const Activity& activity : *snapshot.activity) kinds.push_back(activity.kind);
    return kinds;
}

class SnapshotBuilderTest : public testing::Test {
protected:
    SnapshotBuilderTest() { apply(ServersListed{{{kFirst}}}); }

    /// A second passes before each event.
    const ClusterSnapshot& apply(ClusterEvent event) {
        builder.apply(std::move(event), time += kSecond);
        return *(latest = builder.publish());
    }

    SnapshotBuilder builder;
    Millis time = 0;
    std::shared_ptr<const ClusterSnapshot> latest;
};

TEST_F(SnapshotBuilderTest, OnlyDifferencesAreActivity) {
    EXPECT_THAT(kindsIn(apply(InventoryListed{kFirst, {segment(1), segment(2)}})), ElementsAre());
    apply(InventoryListed{kFirst, {segment(3), segment(2)}});
    apply(InventoryChanged{kFirst, SegmentAction::kLoad, segment(3)});
    apply(InventoryChanged{kFirst, SegmentAction::kDrop, segment(9)});
    apply(ServersListed{{{kSecondServer}}});
    EXPECT_THAT(kindsIn(*latest), ElementsAre(Kind::kDropped, Kind::kLoaded, Kind::kServerLeft, Kind::kServerArrived));
    EXPECT_EQ(latest->activity->front().subject, segment(1).id.str());
    EXPECT_EQ(latest->activity->front().numBytes, 101);
    EXPECT_EQ(latest->segments.size(), 0);
}

TEST_F(SnapshotBuilderTest, ALostPartKeepsItsDataAndItsAge) {
    EXPECT_EQ(apply(InventoryLost{kFirst, "No route."}).servers[0].inventory.state, State::kUnknown);
    EXPECT_FALSE(latest->knowsAllCopies());
    apply(InventoryListed{kFirst, {segment(1)}});
    apply(UsedSegmentsListed{{{segment(1)}}});
    const Millis readAt = time;
    apply(InventoryLost{kFirst, "Refused."});
    const Millis lostAt = time;
    apply(InventoryLost{kFirst, "Still refused."});
    apply(PartLost{PartLost::Part::kUsedSegments, "No leader."});
    EXPECT_FALSE(latest->isSettled());
    EXPECT_TRUE(apply(PartLost{PartLost::Part::kLoadQueues, "No leader."}).isSettled());

    const Freshness& inventory = latest->servers[0].inventory;
    EXPECT_EQ(std::tie(inventory.state, inventory.asOf, inventory.problem),
              std::tuple(State::kStale, lostAt, "Still refused."));
    EXPECT_EQ(latest->usedSegments.asOf, readAt);
    EXPECT_EQ(latest->loadQueues.state, State::kUnknown);
    EXPECT_THAT(latest->segments[0].servers, ElementsAre(kFirst));
}

TEST_F(SnapshotBuilderTest, OnlyANewerListCallsASegmentUnused) {
    apply(InventoryListed{kFirst, {segment(1), segment(1, "v1", "web")}});
    const Millis seenAt = time;
    EXPECT_EQ(apply(UsedSegmentsListed{{}, seenAt - 1}).segments[0].usage, Usage::kUnknown);
    EXPECT_EQ(apply(UsedSegmentsListed{{}, seenAt, Name("shop")}).segments[0].usage, Usage::kUnused);
    EXPECT_EQ(latest->segments[1].usage, Usage::kUnknown);
    const uint64_t revision = latest->segmentsRevision;
    EXPECT_EQ(apply(UsedSegmentsListed{{}, time, Name("shop")}).segmentsRevision, revision);
}

TEST_F(SnapshotBuilderTest, QueueEntriesKeepTheirAgeGainSizesAndFailOnce) {
    QueueEntry entry{.server = kFirst, .subject = segment(1).id.str(), .segment = segment(1).id};
    apply(QueuesListed{{entry}});
    const Millis queuedAt = time;
    const auto queue = apply(UsedSegmentsListed{{{segment(1)}}}).queue;
    EXPECT_EQ(queue->front().numBytes, 101);
    EXPECT_EQ(apply(QueuesListed{{entry}}).queue, queue);

    entry.stage = QueueEntry::Stage::kFailed;
    entry.failure = "The cache is full.";
    apply(QueuesListed{{entry}});
    EXPECT_THAT(kindsIn(apply(QueuesListed{{entry}})), ElementsAre(Kind::kFailed));
    EXPECT_EQ(latest->activity->back().detail, entry.failure);
    EXPECT_EQ(latest->queue->front().firstSeenAt, queuedAt);
}

TEST_F(SnapshotBuilderTest, HistoryStartsOnceSettledAndStaysBounded) {
    apply(InventoryListed{kFirst});
    EXPECT_TRUE(apply(UsedSegmentsListed{}).samples->empty());
    EXPECT_EQ(apply(QueuesListed{{{.server = kFirst}}}).samples->back().numToLoad, 1);
    EXPECT_EQ(apply(UsedSegmentsListed{}).samples->size(), 1);
    for (size_t i = 0; i <= SnapshotBuilder::kMaxSamples; ++i) {
        apply(InventoryChanged{kFirst, i % 2 == 0 ? SegmentAction::kLoad : SegmentAction::kDrop, segment(1)});
    }
    EXPECT_EQ(latest->samples->size(), SnapshotBuilder::kMaxSamples);
    EXPECT_EQ(latest->samples->back().copies, (Holding{1, 101}));
    EXPECT_EQ(latest->activity->size(), SnapshotBuilder::kMaxActivities);
    EXPECT_EQ(latest->activity->back().serial, SnapshotBuilder::kMaxSamples + 1);
}

TEST_F(SnapshotBuilderTest, WithoutAMetadataStoreTheTimelineDecides) {
    builder = SnapshotBuilder(MetadataStore::kNone);
    EXPECT_EQ(apply(ServersListed{{{kFirst}}}).usedSegments.state, State::kLive);
    apply(InventoryListed{kFirst, {segment(1), segment(1, "v2")}});
    EXPECT_EQ(apply(UsedSegmentsListed{{}, time}).segments[0].usage, Usage::kOvershadowed);
    EXPECT_EQ(latest->segments[1].usage, Usage::kUsed);
    ASSERT_EQ(apply(InventoryChanged{kFirst, SegmentAction::kDrop, segment(1, "v2")}).segments.size(), 1);
    EXPECT_EQ(latest->segments[0].usage, Usage::kUsed);
    EXPECT_TRUE(apply(InventoryListed{kFirst}).dataSources.empty());
}

/// The cluster as plain sets, from which every total is counted anew.
struct Model {
    void expectIn(const ClusterSnapshot& snapshot) const {
        std::map<SegmentId, std::vector<Name>> rows;
        for (const auto& [id, each] : used) rows[id];
        ASSERT_EQ(snapshot.servers.size(), served.size());
        for (const auto& [server, ids] : served) {
            Holding all;
            absl::btree_map<Name, Holding> byDataSource;
            for (const SegmentId& id : ids) {
                rows[id].push_back(server);
                for (Holding* holding : {&all, &byDataSource[id.dataSource]}) holding->add(1, bytesOf(id));
            }
            ASSERT_EQ(snapshot.findHistorical(server)->served, all);
            ASSERT_EQ(snapshot.findHistorical(server)->servedByDataSource, byDataSource);
        }

        std::map<Name, DataSourceSummary> summaries;
        ASSERT_EQ(snapshot.segments.size(), rows.size());
        for (const auto& [id, servers] : rows) {
            ASSERT_THAT(snapshot.segments.find(id)->servers, testing::ElementsAreArray(servers));
            DataSourceSummary& summary =
                summaries.try_emplace(id.dataSource, DataSourceSummary{.span = id.interval}).first->second;
            summary.span.end = std::max(summary.span.end, id.interval.end);
            summary.segments.add(1, bytesOf(id));
            summary.copies.add(std::ssize(servers), bytesOf(id));
            const auto listed = used.find(id);
            const bool isUsed = listed != used.end() && !listed->second.isOvershadowed;
            ASSERT_EQ(snapshot.segments.find(id)->usage == Usage::kUsed, isUsed);
            if (isUsed && servers.empty() && listed->second.numWantedCopies != 0) ++summary.numUnavailable;
            if (isUsed && !servers.empty() && std::ssize(servers) < listed->second.numWantedCopies)
                ++summary.numUnderReplicated;
        }
        ASSERT_EQ(snapshot.dataSources.size(), summaries.size());
        const auto totals = [](const DataSourceSummary& each) {
            return std::tie(each.span, each.segments, each.copies, each.numUnavailable, each.numUnderReplicated);
        };
        for (const DataSourceSummary& each : snapshot.dataSources)
            ASSERT_EQ(totals(each), totals(summaries.at(each.name)));
    }

    static int64_t bytesOf(const SegmentId& id) { return 100 + id.interval.start / kDay; }

    std::map<Name, std::set<SegmentId>> served{{kFirst, {}}};
    std::map<SegmentId, UsedSegment> used;
};

TEST_F(SnapshotBuilderTest, RandomEventsGiveWhatAPlainModelCounts) {
    std::mt19937 random(3);
    const auto anySegment = [&] {
        const int day = static_cast<int>(random() % 8);
        const char* version = random() % 2 == 0 ? "v1" : "v2";
        return segment(day, version, random() % 4 == 0 ? "web" : "shop");
    };
    Model model;
    for (int step = 0; step < 3000; ++step) {
        const Name server(std::to_string(random() % 4));
        std::set<SegmentId> ignored;
        std::set<SegmentId>& held = model.served.contains(server) ? model.served[server] : ignored;
        const uint32_t choice = random() % 20;
        if (choice == 0) {
            if (model.served.erase(server) == 0) model.served[server];
            ServersListed list;
            for (const auto& [name, ids] : model.served) list.servers.insert(list.servers.begin(), {name});
            apply(list);
        } else if (choice == 1) {
            InventoryListed list{server};
            held.clear();
            for (uint32_t count = random() % 12; count > 0; --count)
                held.insert(list.segments.emplace_back(anySegment()).id);
            apply(list);
        } else if (choice == 2) {
            model.used.clear();
            UsedSegmentsListed list{.askedAt = time};
            for (uint32_t count = random() % 20; count > 0; --count) {
                const UsedSegment each{anySegment(), random() % 4 == 0,
                                       static_cast<int16_t>(static_cast<int>(random() % 5) - 1)};
                if (model.used.emplace(each.id, each).second) list.segments.push_back(each);
            }
            apply(list);
        } else {
            const SegmentSummary each = anySegment();
            held.erase(each.id);
            if (choice % 2 == 0) held.insert(each.id);
            apply(InventoryChanged{server, choice % 2 == 0 ? SegmentAction::kLoad : SegmentAction::kDrop, each});
        }
        ASSERT_NO_FATAL_FAILURE(model.expectIn(*latest)) << "step " << step;
    }
}

TEST(SnapshotStore, ShowsWhatEveryThreadPosted) {
    SnapshotStore store;
    store.flush();
    const auto empty = store.latest();
    store.post(ServersListed{{{kFirst}}});
    std::vector<std::jthread> threads(4);
    for (int thread = 0; thread < 4; ++thread) {
        threads[thread] = std::jthread([&store, thread] {
            for (int day = thread; day < 1000; day += 4)
                store.post(InventoryChanged{kFirst, SegmentAction::kLoad, segment(day)});
            store.flush();
            EXPECT_NE(store.latest()->segments.find(segment(996 + thread).id), nullptr);
        });
    }
    threads.clear();
    EXPECT_EQ(store.latest()->servers[0].served.numSegments, 1000);
    EXPECT_EQ(empty->segments.size(), 0);
}

}  // namespace

}  // namespace henge
