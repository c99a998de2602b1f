#include "app/hengectl/Options.h"

#include "app/hengectl/actions/CommandText.h"
#include "core/base/Platform.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/history/Replay.h"

namespace henge {

std::optional<Name> Options::dataSourceName() const {
    return dataSource ? std::optional(Name(*dataSource)) : std::nullopt;
}

std::string settingArguments(const ClusterAddress& address) {
    std::string arguments;
    for (const AddressSetting& setting : kAddressSettings) {
        if (setting.isSetIn(address))
            arguments += fmt::format(" --{} {}", setting.name, shellQuoted(address.*setting.value));
    }
    return arguments;
}

Millis Options::clock() const { return recording ? orThrow(parseMoment(*recording, moment.value_or("end"))) : now(); }

std::string Options::connectionArguments() const {
    if (!cluster) return "";
    return cluster->profileName.empty() ? settingArguments(*cluster)
                                        : " --profile " + shellQuoted(cluster->profileName);
}

void Options::requireKnownDataSource(const ClusterSnapshot& snapshot) const {
    if (!dataSource || !snapshot.usedSegments.hasData() || !snapshot.knowsAllCopies()) return;
    if (std::ranges::count(snapshot.dataSources, *dataSourceName(), &DataSourceSummary::name) == 0)
        fail(ErrorCode::kInvalidInput, "The datasource \"{}\" has no used or served segment.", *dataSource);
}

std::unique_ptr<Connection> Options::connect(const WatchScope& scope) const {
    if (recording) return orThrow(openReplay(*recording, clock()));
    if (cluster) return orThrow(checkSecrets(*cluster).and_then([&] { return readCluster(*cluster, scope); }));
    auto node = orThrow(EmbeddedConnection::open({.folder = userDataFolder(), .isReadOnly = true}));
    node->waitUntilIdle();
    return node;
}

}  // namespace henge
