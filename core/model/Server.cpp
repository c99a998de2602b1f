#include "core/model/Server.h"

namespace henge {

std::string_view roleName(ServerRole role) {
    switch (role) {
        case ServerRole::kHistorical: return "Historical";
        case ServerRole::kBroker: return "Broker";
        case ServerRole::kCoordinator: return "Coordinator";
        case ServerRole::kOverlord: return "Overlord";
        case ServerRole::kRouter: return "Router";
        case ServerRole::kIndexer: return "Indexer";
        case ServerRole::kMiddleManager: return "Middle Manager";
        case ServerRole::kPeon: return "Peon";
    }
    return {};
}

}  // namespace henge
