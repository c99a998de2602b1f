#include "core/diagnosis/forecast/Scenario.h"

#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

void requireHistorical(const Fleet& fleet, Name name) {
    if (fleet.find(name)) return;
    std::vector<std::string> names;
    for (const auto& [tier, servers] : fleet.tiers) {
        for (const Historical& server : servers) names.push_back(server.name.str());
    }
    fail(ErrorCode::kInvalidInput, "No Historical is named \"{}\". The cluster has {}.", name.str(),
         names.empty() ? "none" : listed(names));
}

int64_t sizeOf(const AddedServers& added, const Fleet& fleet) {
    if (added.maxBytes) return *added.maxBytes;
    if (fleet.tier(added.tier).empty())
        fail(ErrorCode::kInvalidInput, "The tier \"{}\" has no server to take a size from; give one.",
             added.tier.str());
    return std::ranges::max(fleet.tier(added.tier), {}, &Historical::maxBytes).maxBytes;
}

}  // namespace

RuleBook Scenario::appliedTo(RuleBook book) const {
    for (const auto& [dataSource, list] : rules) book.byDataSource[dataSource] = list;
    return book;
}

Fleet Scenario::appliedTo(Fleet fleet) const {
    for (const Name name : lost) requireHistorical(fleet, name);
    for (const Name name : drained) requireHistorical(fleet, name);
    int64_t numAdded = 0;
    for (const AddedServers& each : added) {
        if (each.count < 1 || each.count > kMaxAdded - numAdded)
            fail(ErrorCode::kInvalidInput, "A preview adds from 1 to {} servers.", formatCount(kMaxAdded));
        const int64_t maxBytes = sizeOf(each, fleet);
        for (int64_t index = 0; index < each.count; ++index) {
            fleet.tiers[each.tier].push_back({.name = Name(fmt::format("new server {}", ++numAdded)),
                                              .tier = each.tier,
                                              .maxBytes = maxBytes,
                                              .servedBytes = 0});
        }
    }
    for (auto& [tier, servers] : fleet.tiers) {
        std::erase_if(servers, [&](const Historical& server) { return std::ranges::count(lost, server.name) > 0; });
        for (Historical& server : servers) server.isDecommissioning |= std::ranges::count(drained, server.name) > 0;
    }
    std::erase_if(fleet.tiers, [](const auto& tier) { return tier.second.empty(); });
    return fleet;
}

}  // namespace henge
