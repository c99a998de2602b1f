#include "core/client/ClusterRoute.h"

#include "core/base/Text.h"
#include "core/net/HttpOrigin.h"

namespace henge {

namespace {

constexpr uint16_t kSocksPort = 1080;

std::string originOf(std::string_view url) {
    const std::optional<HttpOrigin> origin = HttpOrigin::of(url);
    return origin ? origin->str() : "";
}

/// With "socks5h" the proxy looks names up, as it must for those that only the cluster's network knows.
std::string proxyUrlOf(std::string_view text) {
    text = trimmed(text);
    if (text.empty()) return "";
    if (text.starts_with("socks5://") || text.starts_with("socks5h://")) text.remove_prefix(text.find("://") + 3);
    const std::optional<HostAndPort> proxy = HostAndPort::parse(text, kSocksPort);
    if (!proxy) fail(ErrorCode::kInvalidInput, "The SOCKS proxy must be HOST:PORT, with no user or password.");
    return "socks5h://" + proxy->str();
}

void checkConsistency(const ClusterAddress& address) {
    orThrow(keyOf(address));
    for (const std::string* user : {&address.user, &address.zooKeeperUser}) {
        if (user->find(':') != std::string::npos || printable(*user) != *user)
            fail(ErrorCode::kInvalidInput, "A user's name cannot hold a colon or a control character.");
    }
    if (!address.keyFile.empty() && address.certificateFile.empty())
        fail(ErrorCode::kInvalidInput, "A client key needs its certificate.");
    if (address.url.empty()) return;
    if (!address.zooKeeperUser.empty() || address.basePath != ClusterAddress().basePath)
        fail(ErrorCode::kInvalidInput, "A base path and a ZooKeeper user are of no use with a URL.");
}

}  // namespace

ClusterRoute::ClusterRoute(ClusterAddress address)
    : address_(std::move(address)),
      map_(orThrow(AddressMap::parse(address_.mappings))),
      proxy_(proxyUrlOf(address_.socksProxy)) {
    checkConsistency(address_);
    if (!address_.url.empty()) {
        url_ = orThrow(normalClusterUrl(address_.url));
        admit(url_);
        return;
    }
    basePath_ = orThrow(normalZooKeeperPath(address_.basePath));
    zooKeeper_ = ZooKeeperAccess{orThrow(ZooKeeperEnsemble::parse(address_.zooKeeper))};
    for (HostAndPort& member : zooKeeper_->ensemble.members) member = map_(member);
    if (!address_.zooKeeperUser.empty())
        zooKeeper_->credentials = address_.zooKeeperUser + ":" + address_.zooKeeperPassword;
}

void ClusterRoute::admit(const std::string& url) {
    const std::optional<HttpOrigin> origin = HttpOrigin::of(url);
    // Whoever chose https does not want the password sent in the clear behind it.
    if (origin && (origin->usesTls || !url_.starts_with("https:"))) ownServers_.insert(origin->str());
}

void ClusterRoute::setCoordinator(const std::string& leaderUrl, std::optional<Gateway> gateway) {
    const std::scoped_lock lock(mutex_);
    coordinator_ = originOf(leaderUrl);
    gateway_ = gateway;
    admit(leaderUrl);
}

void ClusterRoute::setServers(const ServersListed& list) {
    const std::scoped_lock lock(mutex_);
    brokers_.clear();
    overlord_.clear();
    for (const Server& server : list.servers) {
        admit(server.url);
        if (server.role == ServerRole::kBroker) brokers_.insert(originOf(server.url));
        if (server.role == ServerRole::kOverlord && server.name == list.overlordLeader)
            overlord_ = originOf(server.url);
    }
}

std::string ClusterRoute::detoured(const std::string& url) const {
    const std::string origin = originOf(url);
    if (origin.empty() || origin == originOf(url_)) return url;
    const std::string target(targetOf(url));
    if (gateway_ == Gateway::kLeadingCoordinator && origin == coordinator_) return url_ + target;
    if (gateway_ != Gateway::kRouter) return url;
    if (origin == overlord_ && target.starts_with("/druid/indexer/")) return url_ + target;
    if (origin == coordinator_)
        return url_ + (target.starts_with("/druid/coordinator/") ? "" : "/proxy/coordinator") + target;
    if (origin == overlord_) return url_ + "/proxy/overlord" + target;
    return brokers_.contains(origin) && target.starts_with("/druid/v2") ? url_ + target : url;
}

bool ClusterRoute::isOwn(const std::string& url) const {
    const std::scoped_lock lock(mutex_);
    return ownServers_.contains(originOf(detoured(url)));
}

void ClusterRoute::prepare(HttpRequest& request) const {
    const std::scoped_lock lock(mutex_);
    request.url = detoured(request.url);
    if (!proxy_.empty()) request.proxy = {proxy_};
    if (!address_.authorityFile.empty()) request.trustedCertificatesFile = address_.authorityFile;
    const std::optional<HttpOrigin> origin = HttpOrigin::of(request.url);
    if (!origin) return;
    if (const HostAndPort mapped = map_(origin->address); mapped != origin->address) request.connectTo = mapped.str();
    if (!ownServers_.contains(origin->str())) return;
    request.identity = {address_.user, address_.password, address_.certificateFile, address_.keyFile,
                        address_.keyPassword};
}

}  // namespace henge
