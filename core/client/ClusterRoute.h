#pragma once

#include <mutex>
#include <set>
#include "core/client/ClusterAddress.h"
#include "core/model/ClusterEvent.h"
#include "core/net/AddressMap.h"
#include "core/net/HttpClient.h"
#include "core/net/ZooKeeperAccess.h"

namespace henge {

inline constexpr const char* kNoZooKeeper = "This connection goes through a URL, and does not read ZooKeeper.";

/// What answers at a cluster's URL.
enum class Gateway : uint8_t { kRouter, kLeadingCoordinator, kFollowingCoordinator };

/// The way to one cluster, which all its clients share. They call the addresses that the cluster advertises, and this
/// adds the mapping, the proxy, the credentials and the detour through the URL. Any thread may call.
class ClusterRoute final : public HttpRoute {
public:
    /// Throws kInvalidInput for a part that is not well formed. It opens no file and no connection.
    explicit ClusterRoute(ClusterAddress address);

    const ClusterAddress& address() const { return address_; }
    /// Mapped, and with its login. Nothing for a connection through a URL.
    const std::optional<ZooKeeperAccess>& zooKeeper() const { return zooKeeper_; }
    const std::string& basePath() const { return basePath_; }
    /// In its normal form; empty for a connection through ZooKeeper.
    const std::string& url() const { return url_; }

    /// These name the cluster's own servers, which alone get credentials.
    void setCoordinator(const std::string& leaderUrl, std::optional<Gateway> gateway = {});
    void setServers(const ServersListed& list);

    void prepare(HttpRequest& request) const override;
    bool isOwn(const std::string& url) const override;

private:
    std::string detoured(const std::string& url) const;
    void admit(const std::string& url);

    const ClusterAddress address_;
    const AddressMap map_;
    std::optional<ZooKeeperAccess> zooKeeper_;
    std::string basePath_;
    std::string url_;
    std::string proxy_;

    mutable std::mutex mutex_;
    std::optional<Gateway> gateway_;
    // These are origins.
    std::string coordinator_;
    std::string overlord_;
    std::set<std::string> brokers_;
    std::set<std::string> ownServers_;
};

}  // namespace henge
