#include "core/node/cluster/Peers.h"

#include <algorithm>
#include <array>
#include "core/net/HttpClient.h"

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;

std::string latchPath(const ZooKeeperLayout& paths) { return paths.coordinator + "/_COORDINATOR"; }

std::array<std::string, 2> pollersPaths(const ZooKeeperLayout& paths) {
    return {paths.discovery + "/BROKER", paths.discovery + "/COORDINATOR"};
}

std::vector<std::string> childrenOf(ZooKeeperWriter& zooKeeper, const std::string& path) {
    // Only the first call can watch a node that is missing.
    return zooKeeper.tryAll({{Kind::kExistence, path}, {Kind::kChildren, path}}).back().children;
}

std::optional<LeadingCoordinator> readLeader(ZooKeeperWriter& zooKeeper, const std::string& latch) {
    const std::vector<std::string> candidates = childrenOf(zooKeeper, latch);
    if (candidates.empty()) return std::nullopt;
    const std::string term =
        std::ranges::min(candidates, {}, [](const std::string& name) { return name.substr(name.rfind('-') + 1); });
    const std::string url = zooKeeper.tryAll({{Kind::kData, latch + "/" + term}}).front().data;
    const auto address = HostAndPort::parse(authorityOf(url));
    if (!address) return std::nullopt;
    return LeadingCoordinator{term, (url.starts_with("https:") ? "https://" : "http://") + address->str(), *address};
}

}  // namespace

Peers Peers::read(ZooKeeperWriter& zooKeeper, const ZooKeeperLayout& paths) {
    Peers peers{readLeader(zooKeeper, latchPath(paths))};
    for (const std::string& path : pollersPaths(paths)) {
        for (const std::string& name : childrenOf(zooKeeper, path)) {
            if (const auto address = HostAndPort::parse(name)) peers.pollers.push_back(*address);
        }
    }
    return peers;
}

bool Peers::concern(const std::string& path, const ZooKeeperLayout& paths) {
    return path.starts_with(latchPath(paths)) || std::ranges::count(pollersPaths(paths), path) > 0;
}

}  // namespace henge
