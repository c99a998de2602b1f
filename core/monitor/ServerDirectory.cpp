#include "core/monitor/ServerDirectory.h"

#include "core/client/ZooKeeperRecords.h"
#include "core/net/HttpClient.h"

namespace henge {

ServerDirectory::ServerDirectory(const std::string& basePath)
    : discovery_(basePath + "/internal-discovery"),
      announcements_(basePath + "/announcements"),
      coordinatorLatch_(basePath + "/coordinator/_COORDINATOR"),
      overlordLatch_(basePath + "/overlord/_OVERLORD") {}

std::vector<ZooKeeperSubtree> ServerDirectory::subtrees() const {
    return {{discovery_, 2}, {announcements_, 1}, {coordinatorLatch_, 1}, {overlordLatch_, 1}};
}

void ServerDirectory::apply(const ZooKeeperChanges& changes) {
    hasDruid_ = !changes.existingRoots.empty();
    for (const auto& [path, node] : changes.nodes) {
        servers_.erase(path);
        candidates_.erase(path);
        if (!node || !node->isEphemeral) continue;
        const std::string data = node->data.value_or("");
        if (path.starts_with(coordinatorLatch_) || path.starts_with(overlordLatch_)) {
            candidates_[path] = data;
        } else if (auto server = (path.starts_with(discovery_) ? readDiscoveryRecord : readAnnouncement)(path, data)) {
            servers_[path] = std::move(*server);
        }
    }
}

std::string ServerDirectory::leaderUnder(const std::string& latch) const {
    // A name is "_c_{uuid}-latch-{ten digits}".
    std::map<std::string, std::string> byNumber;
    for (const auto& [path, url] : candidates_) {
        if (path.starts_with(latch)) byNumber[path.substr(path.rfind('-') + 1)] = url;
    }
    return byNumber.empty() ? "" : byNumber.begin()->second;
}

ServersListed ServerDirectory::list() const {
    // "announcements" sorts first, so the fuller discovery record of the same Historical replaces it.
    std::map<std::pair<ServerRole, Name>, const Server*> distinct;
    for (const auto& [path, server] : servers_) distinct[{server.role, server.name}] = &server;
    ServersListed list{.coordinatorLeader = Name(authorityOf(leaderUnder(coordinatorLatch_))),
                       .overlordLeader = Name(authorityOf(leaderUnder(overlordLatch_)))};
    for (const auto& [key, server] : distinct) list.servers.push_back(*server);
    return list;
}

Result<std::string> ServerDirectory::coordinatorUrl() const {
    const std::string url = leaderUnder(coordinatorLatch_);
    const auto address = HostAndPort::parse(authorityOf(url));
    if (!address) return failed(ErrorCode::kUnavailable, "No Coordinator is leading the cluster.");
    return (url.starts_with("https:") ? "https://" : "http://") + address->str();
}

}  // namespace henge
