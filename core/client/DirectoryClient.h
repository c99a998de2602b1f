#pragma once

#include <map>
#include "core/client/ClusterRoute.h"

namespace henge {

/// A Historical as the Coordinator sees it.
struct ServerFill {
    Server server;
    int64_t numBytes = 0;
};

/// Learns through a cluster's URL what ZooKeeper and the Historicals would tell. Every call blocks, throws a Failure
/// and changes nothing in the cluster.
class DirectoryClient {
public:
    DirectoryClient(std::shared_ptr<ClusterRoute> route, std::stop_token stop);

    /// Finds the leading Coordinator and the way to it, tells the route, and gives the leader's advertised URL.
    /// The other calls need it to have succeeded.
    std::string findLeader();
    Gateway gateway() const { return gateway_; }

    /// Every process but the tasks' peons. It tells the route too.
    ServersListed listServers();

    /// The Historicals that the Coordinator follows. It is cheap.
    std::map<Name, ServerFill> listFills();

    /// It costs the Coordinator about 750 bytes a segment.
    std::vector<SegmentSummary> listServed(Name server);

private:
    HttpResponse get(HttpRequest request);
    Json getJson(const std::string& url);
    Gateway identifyGateway();
    Name findOverlord(const std::vector<Server>& servers);

    std::shared_ptr<ClusterRoute> route_;
    std::stop_token stop_;
    HttpClient http_;
    std::string leaderUrl_;
    Gateway gateway_ = Gateway::kRouter;
};

}  // namespace henge
