#include "core/diagnosis/PlacementModel.h"

#include <algorithm>
#include "core/base/Units.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

int64_t Demand::numCopies() const {
    int64_t total = 0;
    for (const auto& [tier, count] : copiesByTier) total += count;
    return total;
}

std::string Demand::describe(Name tier) const {
    return fmt::format("{} asks for {} in the tier {}", capitalized(rule->title()),
                       countOf(copiesByTier.at(tier), "copy"), quoted(tier));
}

PlacementModel::PlacementModel(Inquiry& inquiry) : inquiry_(inquiry), fleet_(Fleet::of(inquiry)) {
    for (const auto& [tier, servers] : fleet_.tiers) {
        for (const Historical& server : servers) servers_[&server.name.str()] = &server;
        const auto isPlain = [](const Historical& server) {
            return server.takesAssignments() && !server.hasUnlistedLoads;
        };
        if (std::ranges::all_of(servers, isPlain))
            mostRoom_[tier] = std::ranges::max(servers, {}, &Historical::freeBytes).freeBytes();
    }
    for (const QueueEntry& entry : *inquiry.snapshot().queue) {
        if (entry.action != SegmentAction::kLoad || !server(entry.server)) continue;
        if (entry.stage == QueueEntry::Stage::kFailed) {
            failures_[entry.subject] = server(entry.server);
        } else {
            loads_[entry.subject].push_back(&entry);
        }
    }
}

const Historical* PlacementModel::server(Name name) const {
    const auto found = servers_.find(&name.str());
    return found == servers_.end() ? nullptr : found->second;
}

PlacementModel::Queue& PlacementModel::rankedQueue(Name server) {
    const auto [found, isNew] = queues_.try_emplace(server);
    Queue& queue = found->second;
    if (!isNew) return queue;
    queue.ranked = rankQueue(inquiry_, fleet_, server);
    for (size_t position = 0; position < queue.ranked.size(); ++position)
        queue.positions[queue.ranked[position].entry] = position;
    if (queue.ranked.size() > 1) queue.numThreads = numLoadingThreads(inquiry_, server);
    return queue;
}

const std::vector<RankedEntry>& PlacementModel::queueOf(Name server) { return rankedQueue(server).ranked; }

std::vector<QueuePlace> PlacementModel::placesOf(const SegmentId& id) {
    std::vector<QueuePlace> places;
    const auto entries = loads_.empty() ? loads_.end() : loads_.find(id.str());
    if (entries == loads_.end()) return places;
    for (const QueueEntry* entry : entries->second) {
        const Queue& queue = rankedQueue(entry->server);
        places.push_back({server(entry->server), entry, queue.positions.at(entry), queue.numThreads});
    }
    return places;
}

Verdict PlacementModel::verdictOn(const Historical& server, int64_t numBytes) const {
    // A load that joined the queue after it was listed may be this very segment, which must not count twice.
    const bool mayBeCounted = server.hasUnlistedLoads && server.queuedBytes >= numBytes;
    return eligibilityOf(server, mayBeCounted ? 0 : numBytes, fleet_.queueCap);
}

void PlacementModel::weighCandidates(Shortfall& shortfall, int64_t numBytes, std::span<const Name> holders,
                                     bool isBroadcast) const {
    if (const auto room = mostRoom_.find(shortfall.tier); room != mostRoom_.end() && room->second < numBytes) {
        shortfall.lacksRoom = true;
        return;
    }
    bool hasActive = false;
    bool hasInactive = false;
    bool hasInactiveWithRoom = false;
    for (const Historical& server : fleet_.tier(shortfall.tier)) {
        if (std::ranges::find(holders, server.name) != holders.end() ||
            std::ranges::count(shortfall.queued, &server, &QueuePlace::server) > 0)
            continue;
        const Verdict verdict = verdictOn(server, numBytes);
        if (verdict == Verdict::kEligible && ++shortfall.numEligible == shortfall.numUnplaced) {
            shortfall.lacksRoom = shortfall.hasFullQueues = false;
            return;
        }
        const bool isInactive = verdict == Verdict::kDecommissioning;
        (isInactive ? hasInactive : hasActive) = true;
        hasInactiveWithRoom |= isInactive && server.freeBytes() >= numBytes;
        shortfall.lacksRoom |= verdict == Verdict::kNoRoom;
        shortfall.hasFullQueues |= verdict == Verdict::kQueueFull;
    }
    if (isBroadcast) return;
    // A decommissioning server that is also full would not take it anyway, so then the lack of room is the cause.
    shortfall.isDecommissioning =
        hasInactiveWithRoom || (hasInactive && !shortfall.lacksRoom && !shortfall.hasFullQueues);
    shortfall.lacksRoom |= !hasActive && hasInactive && !hasInactiveWithRoom;
}

std::vector<Shortfall> PlacementModel::shortfalls(const SegmentSummary& segment, std::span<const Name> holders,
                                                  const Demand& demand) {
    std::vector<Shortfall> shortfalls;
    for (const auto& [tier, numWanted] : demand.copiesByTier) {
        Shortfall shortfall{tier, numWanted};
        for (const Name holder : holders) {
            const Historical* each = server(holder);
            if (each && each->tier == tier && (each->takesAssignments() || !demand.isBroadcast()))
                ++shortfall.numServed;
        }
        if (shortfall.numServed >= numWanted) continue;

        shortfall.numServers = static_cast<int32_t>(fleet_.tier(tier).size());
        shortfall.queued = placesOf(segment.id);
        std::erase_if(shortfall.queued, [&](const QueuePlace& place) {
            return place.server->tier != shortfall.tier ||
                   std::ranges::find(holders, place.server->name) != holders.end();
        });
        shortfall.numUnplaced = std::max(0, std::min(numWanted, shortfall.numServers) - shortfall.numServed -
                                                static_cast<int32_t>(shortfall.queued.size()));
        if (shortfall.numUnplaced > 0) weighCandidates(shortfall, segment.numBytes, holders, demand.isBroadcast());
        const auto failure = failures_.empty() ? failures_.end() : failures_.find(segment.id.str());
        if (failure != failures_.end() && failure->second->tier == tier) shortfall.failedOn = failure->second;
        shortfalls.push_back(std::move(shortfall));
    }
    return shortfalls;
}

}  // namespace henge
