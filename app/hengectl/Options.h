#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/operations/ClusterConnection.h"

namespace henge {

/// The options that give an address, but for its secrets: " --url http://a:8888 --user ann".
std::string settingArguments(const ClusterAddress& address);

struct Options {
    /// Nothing for the embedded node.
    std::optional<ClusterAddress> cluster;
    std::optional<std::string> recording;
    std::optional<std::string> moment;
    bool isJson = false;
    std::optional<std::string> dataSource;

    std::optional<Name> dataSourceName() const;
    bool includes(Name name) const { return !dataSource || name.str() == *dataSource; }

    /// Now, or the moment of the recording. Throws.
    Millis clock() const;

    /// What a suggested command needs to reach the same cluster: " --zk zk1".
    std::string connectionArguments() const;

    /// Throws kInvalidInput if --datasource names one that is known to have no used or served segment.
    void requireKnownDataSource(const ClusterSnapshot& snapshot) const;

    /// The cluster once `scope` has been read, or else the embedded node's cache. Throws.
    std::unique_ptr<Connection> connect(const WatchScope& scope) const;
};

}  // namespace henge
