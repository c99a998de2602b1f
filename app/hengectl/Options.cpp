#include "app/hengectl/Options.h"

#include "core/base/Platform.h"
#include "core/operations/EmbeddedConnection.h"

namespace henge {

std::optional<Name> Options::dataSourceName() const {
    return dataSource ? std::optional(Name(*dataSource)) : std::nullopt;
}

std::unique_ptr<Connection> Options::connect(const WatchScope& scope) const {
    if (zooKeeper) return orThrow(readCluster({*zooKeeper, basePath}, scope));
    auto node = orThrow(EmbeddedConnection::open({.folder = userDataFolder(), .isReadOnly = true}));
    node->waitUntilIdle();
    return node;
}

}  // namespace henge
