#pragma once

#include <deque>

#include "core/monitor/QueueLedger.h"

namespace henge {

/// Folds events into snapshots. It has no clock, thread or I/O, so the same events always give the same snapshot.
class SnapshotBuilder {
public:
    static constexpr size_t kMaxActivities = 1000;
    static constexpr size_t kMaxSamples = 4000;
    static constexpr size_t kMaxLeaderChanges = 10;
    /// Changes closer together than this share one sample.
    static constexpr Millis kSampleSpacing = 250;

    explicit SnapshotBuilder(MetadataStore metadataStore = MetadataStore::kPresent);

    /// An event about a Historical that is not in the latest list of servers is ignored.
    void apply(ClusterEvent event, Millis time);

    std::shared_ptr<const ClusterSnapshot> publish();

private:
    void take(const ServersListed& event);
    void take(InventoryListed event);
    void take(const InventoryChanged& event);
    void take(const InventoryLost& event);
    void take(const ReachabilityChanged& event);
    void take(UsedSegmentsListed event);
    void take(QueuesListed event);
    void take(const LoadFailureLearned& event);
    void take(const PartLost& event);

    ServerState* findHistorical(Name name);
    void change(ServerState& server, SegmentAction action, const SegmentSummary& segment, bool isActivity);
    void renewQueue();
    void record(Activity activity);
    void sample();

    ClusterSnapshot next_;
    SegmentLedger ledger_;
    QueueLedger queues_;
    std::deque<Activity> activity_;
    uint64_t numActivities_ = 0;
    Name lastLeader_;
    Millis time_ = 0;
};

}  // namespace henge
