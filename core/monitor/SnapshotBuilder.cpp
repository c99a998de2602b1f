#include "core/monitor/SnapshotBuilder.h"

#include <algorithm>
#include <ranges>

namespace henge {

namespace {

using State = Freshness::State;

std::pair<ServerRole, Name> keyOf(const Server& server) { return {server.role, server.name}; }

ServerState* findIn(std::vector<ServerState>& servers, std::pair<ServerRole, Name> key) {
    const auto server = std::ranges::lower_bound(servers, key, {}, keyOf);
    return server != servers.end() && keyOf(*server) == key ? &*server : nullptr;
}

void markLost(Freshness& part, const std::string& problem, Millis lastTrueAt) {
    if (part.state == State::kLive) part.asOf = lastTrueAt;
    part.state = part.hasData() ? State::kStale : State::kUnknown;
    part.problem = problem;
}

}  // namespace

SnapshotBuilder::SnapshotBuilder(MetadataStore metadataStore) : ledger_(metadataStore) {
    next_.isStandalone = metadataStore == MetadataStore::kNone;
    if (next_.isStandalone) next_.usedSegments.state = State::kLive;
}

void SnapshotBuilder::apply(ClusterEvent event, Millis time) {
    time_ = time;
    std::visit([this](auto& each) { take(std::move(each)); }, event);
}

ServerState* SnapshotBuilder::findHistorical(Name name) {
    return findIn(next_.servers, {ServerRole::kHistorical, name});
}

void SnapshotBuilder::take(const ServersListed& event) {
    const auto note = [&](Activity::Kind kind, const Server& server) {
        if (!next_.serverList.hasData()) return;
        record({.kind = kind, .server = server.name, .subject = std::string(roleName(server.role))});
    };
    std::map<std::pair<ServerRole, Name>, const Server*> listed;
    for (const Server& server : event.servers) listed[keyOf(server)] = &server;

    for (const ServerState& server : next_.servers) {
        if (listed.contains(keyOf(server))) continue;
        for (const SegmentId& id : ledger_.servedBy(server)) ledger_.removeCopy(server.name, id);
        note(Activity::Kind::kServerLeft, server);
    }
    std::vector<ServerState> servers;
    for (const auto& [key, server] : listed) {
        ServerState* known = findIn(next_.servers, key);
        if (!known) note(Activity::Kind::kServerArrived, *server);
        ServerState& state = servers.emplace_back(known ? std::move(*known) : ServerState());
        static_cast<Server&>(state) = *server;
        state.isLeader = (state.role == ServerRole::kCoordinator && state.name == event.coordinatorLeader) ||
                         (state.role == ServerRole::kOverlord && state.name == event.overlordLeader);
    }
    next_.servers = std::move(servers);
    next_.serverList = {State::kLive, time_};

    if (event.coordinatorLeader.isEmpty()) return;
    if (!lastLeader_.isEmpty() && lastLeader_ != event.coordinatorLeader) next_.leaderChanges.push_back(time_);
    if (next_.leaderChanges.size() > kMaxLeaderChanges) next_.leaderChanges.erase(next_.leaderChanges.begin());
    lastLeader_ = event.coordinatorLeader;
}

void SnapshotBuilder::change(ServerState& server, SegmentAction action, const SegmentSummary& segment,
                             bool isActivity) {
    const bool isLoad = action == SegmentAction::kLoad;
    const std::optional<int64_t> numBytes =
        isLoad ? ledger_.addCopy(server.name, segment, time_) : ledger_.removeCopy(server.name, segment.id);
    if (!numBytes) return;
    if (isLoad) queues_.noteServed(server.name, segment.id);

    Holding& ofDataSource = server.servedByDataSource[segment.id.dataSource];
    for (Holding* holding : {&server.served, &ofDataSource}) holding->add(isLoad ? 1 : -1, *numBytes);
    if (ofDataSource.numSegments == 0) server.servedByDataSource.erase(segment.id.dataSource);
    if (!isActivity) return;
    record({.kind = isLoad ? Activity::Kind::kLoaded : Activity::Kind::kDropped,
            .server = server.name,
            .subject = segment.id.str(),
            .segment = segment.id,
            .numBytes = *numBytes});
}

void SnapshotBuilder::take(InventoryListed event) {
    ServerState* server = findHistorical(event.server);
    if (!server) return;
    const bool isActivity = server->inventory.hasData();
    std::ranges::sort(event.segments, {}, &SegmentSummary::id);
    for (const SegmentId& id : ledger_.servedBy(*server)) {
        if (!std::ranges::binary_search(event.segments, id, {}, &SegmentSummary::id)) {
            change(*server, SegmentAction::kDrop, {id}, isActivity);
        }
    }
    for (const SegmentSummary& segment : event.segments) change(*server, SegmentAction::kLoad, segment, isActivity);
    server->inventory = {State::kLive, time_};
}

void SnapshotBuilder::take(const InventoryChanged& event) {
    ServerState* server = findHistorical(event.server);
    if (!server) return;
    change(*server, event.action, event.segment, true);
    if (server->inventory.state == State::kLive) server->inventory.asOf = time_;
}

// A watched part is true until the moment of its loss; a polled one only until its last read.

void SnapshotBuilder::take(const InventoryLost& event) {
    if (ServerState* server = findHistorical(event.server)) markLost(server->inventory, event.problem, time_);
}

void SnapshotBuilder::take(const PartLost& event) {
    if (event.part == PartLost::Part::kServerList) {
        markLost(next_.serverList, event.problem, time_);
    } else {
        Freshness& part = event.part == PartLost::Part::kUsedSegments ? next_.usedSegments : next_.loadQueues;
        markLost(part, event.problem, part.asOf);
    }
}

void SnapshotBuilder::take(const ReachabilityChanged& event) {
    for (ServerState& server : next_.servers) {
        if (server.name == event.server) server.unreachableBecause = event.problem;
    }
}

void SnapshotBuilder::take(UsedSegmentsListed event) {
    ledger_.setUsed(std::move(event), time_);
    next_.usedSegments = {State::kLive, time_};
    renewQueue();
}

void SnapshotBuilder::take(QueuesListed event) {
    using Key = std::pair<std::string_view, Name>;
    std::set<Key> failedBefore;
    for (const QueueEntry& entry : *next_.queue) {
        if (entry.stage == QueueEntry::Stage::kFailed) failedBefore.emplace(entry.subject, entry.server);
    }
    for (const QueueEntry& entry : event.entries) {
        if (entry.stage != QueueEntry::Stage::kFailed || failedBefore.contains({entry.subject, entry.server})) continue;
        record({.kind = Activity::Kind::kFailed,
                .server = entry.server,
                .subject = entry.subject,
                .segment = entry.segment,
                .numBytes = entry.numBytes,
                .detail = entry.failure});
    }
    queues_.setQueued(std::move(event.entries), next_, ledger_, time_);
    renewQueue();
    next_.loadQueues = {State::kLive, time_};
}

void SnapshotBuilder::take(const LoadFailureLearned& event) {
    record({.kind = Activity::Kind::kFailed,
            .server = event.server,
            .subject = event.segment.str(),
            .segment = event.segment,
            .detail = event.failure});
    queues_.noteFailure(event, time_);
    renewQueue();
}

void SnapshotBuilder::renewQueue() {
    std::vector<QueueEntry> entries = queues_.entries(ledger_, time_);
    if (entries != *next_.queue) next_.queue = std::make_shared<const std::vector<QueueEntry>>(std::move(entries));
}

void SnapshotBuilder::record(Activity activity) {
    activity.serial = ++numActivities_;
    activity.time = time_;
    activity_.push_back(std::move(activity));
    if (activity_.size() > kMaxActivities) activity_.pop_front();
}

void SnapshotBuilder::sample() {
    const std::vector<LoadSample>& old = *next_.samples;
    // The first reads would otherwise look like a burst of loads.
    if (old.empty() && !(next_.serverList.hasData() && next_.isSettled())) return;

    LoadSample latest{.time = old.empty() ? time_ : old.back().time};
    for (const QueueEntry& entry : *next_.queue) {
        if (entry.stage == QueueEntry::Stage::kFailed) continue;
        ++(entry.action == SegmentAction::kLoad ? latest.numToLoad : latest.numToDrop);
    }
    for (const ServerState& server : next_.servers) {
        latest.copies.numSegments += server.served.numSegments;
        latest.copies.numBytes += server.served.numBytes;
    }
    if (!old.empty() && latest == old.back()) return;

    std::vector<LoadSample> samples = old;
    if (!samples.empty() && time_ - latest.time < kSampleSpacing) {
        samples.pop_back();
    } else {
        latest.time = time_;
    }
    if (samples.size() == kMaxSamples) samples.erase(samples.begin());
    samples.push_back(latest);
    next_.samples = std::make_shared<const std::vector<LoadSample>>(std::move(samples));
}

std::shared_ptr<const ClusterSnapshot> SnapshotBuilder::publish() {
    ++next_.revision;
    ledger_.publishTo(next_);
    if (!activity_.empty() && (next_.activity->empty() || next_.activity->back().serial != numActivities_)) {
        next_.activity = std::make_shared<const std::vector<Activity>>(activity_.begin(), activity_.end());
    }
    sample();
    return std::make_shared<const ClusterSnapshot>(next_);
}

}  // namespace henge
