#include "core/diagnosis/ServerFindings.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum Certainty;
using enum Finding::Severity;

constexpr Millis kSlowMove = 5 * kMinute;
/// A spread matters only once the fullest disk is getting full.
constexpr double kUnevenSpread = 0.3;
constexpr double kHighFill = 0.8;

double fillOf(const Historical& server) {
    return server.maxBytes > 0 ? static_cast<double>(server.servedBytes.value_or(0)) / server.maxBytes : 0;
}

std::optional<std::pair<std::string, std::string>> whyNotDraining(PlacementModel& model, const Historical& server,
                                                                  const DynamicConfig& config) {
    int64_t numTakers = 0;
    int64_t room = 0;
    for (const Historical& other : model.fleet().tier(server.tier)) {
        if (!other.takesAssignments()) continue;
        ++numTakers;
        room += std::max<int64_t>(other.freeBytes(), 0);
    }
    if (numTakers == 0)
        return {{"no other server of the tier " + quoted(server.tier) + " takes segments",
                 "Add a Historical to the tier, or cancel the drain."}};
    if (room < *server.servedBytes)
        return {{"the rest of its tier has only " + formatBytes(room) + " free",
                 "Add capacity to the tier, or cancel the drain."}};
    const std::optional<ProcessProperties> settings = model.inquiry().properties(model.inquiry().coordinator());
    if (settings && settings->textOr("druid.coordinator.balancer.strategy", "") == "random")
        return {
            {"the balancer strategy random never moves a segment", "Set druid.coordinator.balancer.strategy=cost."}};
    if (!config.hasSmartLoading && config.maxMoves == 0)
        return {{"maxSegmentsToMove is 0", "Raise maxSegmentsToMove, or turn smartSegmentLoading on."}};
    // A segment moves only to a server that lacks it.
    const auto hasNowhereToGo = [&](const SegmentRow& row) {
        const auto isTaker = [&](Name holder) {
            return model.server(holder)->tier == server.tier && model.server(holder)->takesAssignments();
        };
        return row.usage == Usage::kUsed && std::ssize(row.servers) > numTakers &&
               std::ssize(row.servers) <= row.numWantedCopies && row.isServedBy(server.name) &&
               std::ranges::count_if(row.servers, isTaker) == numTakers;
    };
    for (const auto& chunk : model.inquiry().snapshot().segments.chunks()) {
        if (const auto row = std::ranges::find_if(*chunk, hasNowhereToGo); row != chunk->end())
            return {{"every other server of its tier already has a copy of " + row->id.str(),
                     "Add a Historical to the tier, or lower the rule's replicas."}};
    }
    return std::nullopt;
}

void findStuckDrains(PlacementModel& model, FindingList& findings) {
    const DynamicConfig* config = model.inquiry().config();
    if (!config) return;
    std::vector<Name> unmatched;
    for (const Name name : config->decommissioning) {
        const Historical* server = model.server(name);
        if (!server) unmatched.push_back(name);
        if (!server || server->servedBytes.value_or(0) == 0) continue;
        const auto why = whyNotDraining(model, *server, *config);
        if (!why) continue;
        findings.add({CauseKind::kNotDraining,
                      kDerived,
                      fmt::format("{} is in decommissioningNodes and still serves {}, but {}.", name.str(),
                                  formatBytes(*server->servedBytes), why->first),
                      why->second,
                      {{"Cancel the drain", Action(DrainServers{{name}, true})}},
                      server->tier},
                     kWarning);
    }
    if (unmatched.empty()) return;
    findings.add(
        {CauseKind::kNotDraining,
         kObserved,
         fmt::format(
             "decommissioningNodes lists {}, and no Historical has that name. It has left, or the entry is misspelt.",
             listOf(unmatched)),
         "Remove the entry, or write it as the server's host:port.",
         {{"Remove the entry", Action(DrainServers{unmatched, true})}}},
        kNote);
}

void findSlowMoves(PlacementModel& model, FindingList& findings) {
    const Millis now = model.inquiry().now();
    std::set<Name> servers;
    for (const QueueEntry& entry : *model.inquiry().snapshot().queue) {
        if (now - entry.firstSeenAt > kSlowMove && model.server(entry.server)) servers.insert(entry.server);
    }
    for (const Name server : servers) {
        for (const auto& [entry, purpose] : model.queueOf(server)) {
            if (purpose != RankedEntry::Purpose::kMove || now - entry->firstSeenAt <= kSlowMove) continue;
            findings.add({CauseKind::kSlowBalancing,
                          kDerived,
                          fmt::format("A move of {} to {} has been queued for {}, and no served segment moves while a "
                                      "move in the tier is unfinished.",
                                      entry->subject, server.str(), formatAge(now - entry->firstSeenAt)),
                          fmt::format("See why {} loads slowly.", server.str()),
                          {},
                          model.server(server)->tier},
                         kNote);
            break;
        }
    }
}

void findUnevenDisks(const Fleet& fleet, FindingList& findings) {
    for (const auto& [tier, servers] : fleet.tiers) {
        auto active = servers | std::views::filter(
                                    [](const Historical& each) { return each.takesAssignments() && each.servedBytes; });
        if (active.empty()) continue;
        const auto [least, most] = std::ranges::minmax_element(active, {}, fillOf);
        if (fillOf(*most) < kHighFill || fillOf(*most) - fillOf(*least) < kUnevenSpread) continue;
        findings.add({CauseKind::kUnevenDisks,
                      kDerived,
                      fmt::format("{} is {:.0f}% full, and {} only {:.0f}%. The cost strategy spreads segments by time "
                                  "and datasource, not by bytes.",
                                  most->name.str(), 100 * fillOf(*most), least->name.str(), 100 * fillOf(*least)),
                      "If the emptier server is not new, even out the segments' sizes, or set "
                      "druid.coordinator.balancer.strategy=diskNormalized.",
                      {},
                      tier},
                     kNote);
    }
}

void findOverfull(const ClusterSnapshot& snapshot, FindingList& findings) {
    std::vector<std::string> sizes;
    for (const ServerState& server : snapshot.servers) {
        if (server.maxBytes > 0 && server.served.numBytes > server.maxBytes)
            sizes.push_back(fmt::format("{} ({} of {})", server.name.str(), formatBytes(server.served.numBytes),
                                        formatBytes(server.maxBytes)));
    }
    if (!sizes.empty())
        findings.add({CauseKind::kOverCapacity, kObserved, "Nothing more can load on " + listed(sizes) + ".",
                      "Raise the size limit, or drop segments."},
                     kWarning);
}

bool isUnread(const Freshness& part) {
    return part.state == Freshness::State::kStale || part.state == Freshness::State::kUnknown;
}

}  // namespace

void findInServers(PlacementModel& model, FindingList& findings) {
    findOverfull(model.inquiry().snapshot(), findings);
    if (model.inquiry().snapshot().isStandalone) return;
    findStuckDrains(model, findings);
    findSlowMoves(model, findings);
    findUnevenDisks(model.fleet(), findings);
}

void findBlindSpots(const Inquiry& inquiry, FindingList& findings) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    // One process can have several roles.
    std::set<Name> names;
    std::string firstProblem;
    bool hidesCopies = false;
    for (const ServerState& server : snapshot.servers) {
        const bool isUnreadHistorical = server.role == ServerRole::kHistorical && isUnread(server.inventory);
        if (server.unreachableBecause.empty() && !isUnreadHistorical) continue;
        if (names.empty())
            firstProblem = server.unreachableBecause.empty() ? server.inventory.problem : server.unreachableBecause;
        names.insert(server.name);
        hidesCopies |= isUnreadHistorical;
    }
    if (!names.empty()) {
        findings.add({CauseKind::kUnreachableFromHere, kObserved,
                      fmt::format("{} cannot be called from this machine, which does not mean down. {}", listOf(names),
                                  firstProblem),
                      "Check the names and the network from here."},
                     hidesCopies ? kUnknown : kNote);
    }

    std::vector<std::string> sentences;
    std::set<std::string> problems;
    const auto checkRead = [&](const Freshness& part, std::string_view name) {
        if (isUnread(part) && problems.insert(part.problem).second)
            sentences.push_back(
                fmt::format("{} {}. {}", name, part.hasData() ? "cannot be refreshed" : "are unknown", part.problem));
    };
    checkRead(snapshot.serverList, "The servers");
    checkRead(snapshot.usedSegments, "The used segments");
    checkRead(snapshot.loadQueues, "The load queues");
    for (const std::string& sentence : inquiry.unknowns()) {
        if (std::ranges::none_of(problems, [&](const std::string& problem) { return sentence.ends_with(problem); }))
            sentences.push_back(sentence);
    }
    if (sentences.empty()) return;
    constexpr size_t kMaxSentences = 5;
    if (sentences.size() > kMaxSentences) sentences.resize(kMaxSentences);
    findings.add({CauseKind::kUnknown, kObserved, fmt::to_string(fmt::join(sentences, " ")),
                  "Until that can be read, faults may go unseen."},
                 kUnknown);
}

}  // namespace henge
