#include "core/model/ClusterSnapshot.h"

#include <algorithm>

namespace henge {

const ServerState* ClusterSnapshot::findHistorical(Name name) const {
    const auto server = std::ranges::find_if(
        servers, [&](const ServerState& each) { return each.role == ServerRole::kHistorical && each.name == name; });
    return server == servers.end() ? nullptr : &*server;
}

bool ClusterSnapshot::isSettled() const {
    const auto isLoading = [](const Freshness& part) { return part.state == Freshness::State::kLoading; };
    return !isLoading(serverList) && !isLoading(usedSegments) && !isLoading(loadQueues) &&
           std::ranges::none_of(servers, [&](const ServerState& server) {
               return server.role == ServerRole::kHistorical && isLoading(server.inventory);
           });
}

bool ClusterSnapshot::knowsAllCopies() const {
    return serverList.hasData() && std::ranges::all_of(servers, [](const ServerState& server) {
               return server.role != ServerRole::kHistorical || server.inventory.hasData();
           });
}

}  // namespace henge
