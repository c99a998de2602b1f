#include "app/hengectl/Options.h"

#include "core/base/Platform.h"
#include "core/operations/EmbeddedConnection.h"

namespace henge {

std::optional<Name> Options::dataSourceName() const {
    return dataSource ? std::optional(Name(*dataSource)) : std::nullopt;
}

void Options::requireKnownDataSource(const ClusterSnapshot& snapshot) const {
    if (!dataSource || !snapshot.usedSegments.hasData() || !snapshot.knowsAllCopies()) return;
    if (std::ranges::count(snapshot.dataSources, *dataSourceName(), &DataSourceSummary::name) == 0)
        fail(ErrorCode::kInvalidInput, "The datasource \"{}\" has no used or served segment.", *dataSource);
}

std::unique_ptr<Connection> Options::connect(const WatchScope& scope) const {
    if (zooKeeper) return orThrow(readCluster({*zooKeeper, basePath}, scope));
    auto node = orThrow(EmbeddedConnection::open({.folder = userDataFolder(), .isReadOnly = true}));
    node->waitUntilIdle();
    return node;
}

}  // namespace henge
