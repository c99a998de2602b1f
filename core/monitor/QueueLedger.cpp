#include "core/monitor/QueueLedger.h"

namespace henge {

namespace {

using Key = std::tuple<std::string_view, Name, SegmentAction>;

Key keyOf(const QueueEntry& entry) { return {entry.subject, entry.server, entry.action}; }

bool isSegmentLoad(const QueueEntry& entry) { return entry.segment && entry.action == SegmentAction::kLoad; }

bool lacksCopies(const SegmentRow& row) { return std::ssize(row.servers) < row.numWantedCopies; }

/// False once it is served there, no longer wanted, or was given to another server.
bool stillMatters(const QueueEntry& entry, size_t numCopiesBefore, const ClusterSnapshot& snapshot,
                  const SegmentLedger& segments) {
    const ServerState* server = snapshot.findHistorical(entry.server);
    if (!server || server->inventory.state != Freshness::State::kLive) return false;
    const SegmentRow* row = segments.find(*entry.segment);
    if (!row) return !snapshot.usedSegments.hasData();
    if (row->usage == Usage::kUnused || row->usage == Usage::kOvershadowed || row->numWantedCopies == 0) return false;
    return !row->isServedBy(entry.server) && (lacksCopies(*row) || row->servers.size() <= numCopiesBefore);
}

}  // namespace

void QueueLedger::setQueued(std::vector<QueueEntry> entries, const ClusterSnapshot& snapshot,
                            const SegmentLedger& segments, Millis time) {
    std::map<Key, const QueueEntry*> known;
    for (const QueueEntry& entry : queued_) known[keyOf(entry)] = &entry;

    for (QueueEntry& entry : entries) {
        const auto stayed = known.extract(keyOf(entry));
        const auto returned =
            isSegmentLoad(entry) ? departed_.extract({*entry.segment, entry.server}) : decltype(departed_)::node_type();
        if (const QueueEntry* old = stayed ? stayed.mapped() : returned ? &returned.mapped().entry : nullptr) {
            entry.firstSeenAt = old->firstSeenAt;
            entry.numAttempts = old->numAttempts + (stayed ? 0 : 1);
            if (entry.numBytes < 0) entry.numBytes = old->numBytes;
            if (entry.failure.empty()) entry.failure = old->failure;
        }
        if (entry.firstSeenAt == 0) entry.firstSeenAt = time;
    }
    std::erase_if(departed_, [&](const auto& each) {
        const Departed& departed = each.second;
        return time - departed.leftAt > kMemory ||
               !stillMatters(departed.entry, departed.numCopies, snapshot, segments);
    });
    // The embedded node keeps its own failures.
    if (snapshot.isStandalone) known.clear();
    for (const auto& [key, entry] : known) {
        if (!isSegmentLoad(*entry) || departed_.size() >= kMaxRemembered) continue;
        const SegmentRow* row = segments.find(*entry->segment);
        const size_t numCopies = row ? row->servers.size() : 0;
        if (stillMatters(*entry, numCopies, snapshot, segments))
            departed_[{*entry->segment, entry->server}] = {*entry, time, numCopies};
    }
    queued_ = std::move(entries);
}

void QueueLedger::noteFailure(const LoadFailureLearned& failure, Millis time) {
    const QueueEntry failed{
        .server = failure.server, .subject = failure.segment.str(), .segment = failure.segment, .firstSeenAt = time};
    if (const auto queued = std::ranges::find(queued_, keyOf(failed), keyOf); queued != queued_.end()) {
        queued->failure = failure.failure;
        return;
    }
    const std::pair key(failure.segment, failure.server);
    if (departed_.size() >= kMaxRemembered && !departed_.contains(key)) departed_.erase(departed_.begin());
    Departed& departed = departed_.try_emplace(key, Departed{failed, time, SIZE_MAX}).first->second;
    departed.entry.failure = failure.failure;
    departed.leftAt = time;
}

void QueueLedger::noteServed(Name server, const SegmentId& segment) { departed_.erase({segment, server}); }

std::vector<QueueEntry> QueueLedger::entries(const SegmentLedger& segments, Millis time) const {
    std::vector<QueueEntry> entries = queued_;
    std::set<SegmentId> loading;
    for (const QueueEntry& entry : queued_) {
        if (!departed_.empty() && isSegmentLoad(entry)) loading.insert(*entry.segment);
    }
    for (const auto& [key, departed] : departed_) {
        // Leaving once is no sign if the load is not missed: the balancer cancels loads, and so does a change of rules.
        const SegmentRow* row = segments.find(key.first);
        const bool isMissed = !loading.contains(key.first) && (!row || row->numWantedCopies < 0 || lacksCopies(*row));
        const bool isKnownToFail = departed.entry.numAttempts > 1 || !departed.entry.failure.empty();
        if (!isKnownToFail && (!isMissed || time - departed.leftAt < kGrace)) continue;
        entries.push_back(departed.entry);
        entries.back().stage = QueueEntry::Stage::kFailed;
    }
    for (QueueEntry& entry : entries) {
        const SegmentRow* row = entry.numBytes < 0 && entry.segment ? segments.find(*entry.segment) : nullptr;
        if (row) entry.numBytes = row->numBytes;
    }
    std::ranges::stable_sort(entries, {}, &QueueEntry::server);
    return entries;
}

}  // namespace henge
