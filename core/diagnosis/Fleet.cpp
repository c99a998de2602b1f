#include "core/diagnosis/Fleet.h"

#include <algorithm>
#include <array>

namespace henge {

namespace {

using NumbersByServer = std::map<Name, int64_t>;

NumbersByServer readServedBytes(const Json& servers) {
    NumbersByServer bytes;
    for (const Json& server : servers.asArray()) bytes[Name(server.text("host"))] = server.integer("currSize");
    return bytes;
}

NumbersByServer readQueuedBytes(const Json& queues) {
    NumbersByServer bytes;
    for (const auto& [server, queue] : queues.asObject())
        bytes[Name(server)] = queue.integer("segmentsToLoadSize") - queue.integer("segmentsToDropSize");
    return bytes;
}

NumbersByServer readNumLoads(const Json& queues) {
    NumbersByServer counts;
    for (const auto& [server, queue] : queues.asObject()) counts[Name(server)] = queue.integer("segmentsToLoad");
    return counts;
}

std::optional<int64_t> numberFor(const std::optional<NumbersByServer>& numbers, Name server) {
    return numbers && numbers->contains(server) ? std::optional(numbers->at(server)) : std::nullopt;
}

}  // namespace

Fleet Fleet::of(Inquiry& inquiry) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    NumbersByServer numLoads;
    std::optional<NumbersByServer> queuedBytes = NumbersByServer();
    for (const QueueEntry& entry : *snapshot.queue) {
        if (entry.stage == QueueEntry::Stage::kFailed) continue;
        const bool isLoad = entry.action == SegmentAction::kLoad;
        if (isLoad) ++numLoads[entry.server];
        if (entry.numBytes < 0) queuedBytes.reset();
        if (queuedBytes) (*queuedBytes)[entry.server] += isLoad ? entry.numBytes : -entry.numBytes;
    }
    std::optional<NumbersByServer> numSizedLoads;
    if (!queuedBytes) {
        const Question sizes{Question::Topic::kQueueSizes, inquiry.coordinator()};
        queuedBytes = inquiry.read(sizes, "the sizes of the queues", readQueuedBytes);
        numSizedLoads = inquiry.read(sizes, "the sizes of the queues", readNumLoads);
    }
    const auto servedBytes = snapshot.knowsAllCopies()
                                 ? std::nullopt
                                 : inquiry.read({Question::Topic::kServerSizes, inquiry.coordinator()},
                                                "how full the servers are", readServedBytes);

    const DynamicConfig* config = inquiry.config();
    Fleet fleet{.queueCap = config && !config->hasSmartLoading ? config->queueCap : 0};
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        fleet.tiers[server.tier].push_back(
            {.name = server.name,
             .tier = server.tier,
             .priority = server.priority,
             .maxBytes = server.maxBytes,
             .servedBytes = server.inventory.hasData() ? server.served.numBytes : numberFor(servedBytes, server.name),
             .queuedBytes = numberFor(queuedBytes, server.name).value_or(0),
             .numQueuedLoads = numLoads[server.name],
             .startedAt = server.startedAt,
             .isDecommissioning = config && config->decommissioning.contains(server.name),
             .isCloneTarget = config && config->cloneTargets.contains(server.name),
             .hasUnlistedLoads = numberFor(numSizedLoads, server.name) > numLoads[server.name]});
    }
    return fleet;
}

std::span<const Historical> Fleet::tier(Name name) const {
    const auto servers = tiers.find(name);
    return servers == tiers.end() ? std::span<const Historical>() : servers->second;
}

const Historical* Fleet::find(Name server) const {
    for (const auto& [tier, servers] : tiers) {
        if (const auto found = std::ranges::find(servers, server, &Historical::name); found != servers.end())
            return &*found;
    }
    return nullptr;
}

std::map<Name, int32_t> Fleet::wantedBy(const Rule& rule) const {
    std::map<Name, int32_t> wanted = rule.copiesByTier;
    if (rule.effect == Rule::Effect::kBroadcast) {
        for (const auto& [tier, servers] : tiers)
            wanted[tier] = static_cast<int32_t>(std::ranges::count_if(servers, &Historical::takesAssignments));
    }
    std::erase_if(wanted, [](const auto& entry) { return entry.second == 0; });
    return wanted;
}

Verdict eligibilityOf(const Historical& server, int64_t numBytes, int64_t queueCap) {
    if (!server.takesAssignments()) return Verdict::kDecommissioning;
    if (server.freeBytes() < numBytes) return Verdict::kNoRoom;
    return queueCap > 0 && server.numQueuedLoads >= queueCap ? Verdict::kQueueFull : Verdict::kEligible;
}

std::string_view verdictName(Verdict verdict) {
    constexpr std::array<std::string_view, 7> kNames{"Serves it", "Queued",     "Eligible",       "Decommissioning",
                                                     "No room",   "Queue full", "Tier not wanted"};
    return kNames[static_cast<size_t>(verdict)];
}

}  // namespace henge
