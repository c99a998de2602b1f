#include "core/client/DirectoryClient.h"

#include <algorithm>
#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/client/DruidClient.h"
#include "core/client/JsonListReader.h"
#include "core/client/ZooKeeperRecords.h"
#include "core/net/HttpOrigin.h"

namespace henge {

namespace {

const std::string kApi = "/druid/coordinator/v1/";

/// Druid answers with a bare URL, or with a JSON string.
std::optional<HttpOrigin> leaderIn(const HttpResponse& response) {
    std::string_view text = trimmed(response.body);
    if (text.size() > 1 && text.starts_with('"')) text = text.substr(1, text.size() - 2);
    return response.status == 200 ? HttpOrigin::of(text) : std::nullopt;
}

bool says(const HttpResponse& response, std::string_view flag) {
    return response.status == 200 && attempt([&] { return parseJson(response.body)[flag] == true; }).value_or(false);
}

void requireSuccess(const std::string& url, const HttpResponse& response) {
    if (response.status != 200) throw Failure(describeRefusal(url, response));
}

}  // namespace

DirectoryClient::DirectoryClient(std::shared_ptr<ClusterRoute> route, std::stop_token stop)
    : route_(std::move(route)), stop_(std::move(stop)), http_(route_) {}

HttpResponse DirectoryClient::get(HttpRequest request) {
    request.headers.emplace_back("Accept: application/json");
    request.acceptsGzip = true;
    return orThrow(http_.fetch(std::move(request), stop_));
}

Json DirectoryClient::getJson(const std::string& url) {
    const HttpResponse response = get({.url = url});
    requireSuccess(url, response);
    const Result<Json> json = attempt([&] { return parseJson(response.body); });
    if (!json) fail(ErrorCode::kCorrupt, "{} does not answer as Druid does. {}", response.peer, json.error().message);
    return *json;
}

std::string DirectoryClient::findLeader() {
    const std::string& url = route_->url();
    // Any Coordinator answers this itself, so a redirect leads to a login page or to another scheme.
    const HttpResponse response = get({.url = url + kApi + "leader", .followsRedirects = false});
    const std::optional<HttpOrigin> leader = leaderIn(response);
    if (!leader) {
        leaderUrl_.clear();
        if (response.status == 204) fail(ErrorCode::kUnavailable, "No Coordinator is leading the cluster.");
        if (response.status / 100 == 3) {
            const std::optional<HttpOrigin> place = HttpOrigin::of(response.header("location"));
            fail(ErrorCode::kInvalidInput, "{} redirects to {}; give the URL at which Druid itself answers.", url,
                 place ? place->str() : "another page");
        }
        if (response.status != 200 && response.status != 404) throw Failure(describeRefusal(url, response));
        fail(ErrorCode::kInvalidInput,
             "{} is neither a Coordinator nor a Router with druid.router.managementProxy.enabled=true.", url);
    }
    if (leader->str() != leaderUrl_) {
        gateway_ = identifyGateway();
        leaderUrl_ = leader->str();
        route_->setCoordinator(leaderUrl_, gateway_);
    }
    return leaderUrl_;
}

Gateway DirectoryClient::identifyGateway() {
    if (says(get({.url = route_->url() + "/proxy/enabled", .followsRedirects = false}), "enabled"))
        return Gateway::kRouter;
    const HttpResponse response = get({.url = route_->url() + kApi + "isLeader", .followsRedirects = false});
    const bool follows = attempt([&] { return parseJson(response.body)["leader"] == false; }).value_or(false);
    return follows ? Gateway::kFollowingCoordinator : Gateway::kLeadingCoordinator;
}

Name DirectoryClient::findOverlord(const std::vector<Server>& servers) {
    const auto first = std::ranges::find(servers, ServerRole::kOverlord, &Server::role);
    if (first == servers.end()) return {};
    if (std::ranges::count(servers, ServerRole::kOverlord, &Server::role) == 1) return first->name;
    // Every Overlord knows the leader, and the leading Coordinator is often one of them.
    const bool isAtHand = gateway_ == Gateway::kRouter || std::ranges::any_of(servers, [&](const Server& server) {
                              return server.role == ServerRole::kOverlord && server.url == leaderUrl_;
                          });
    const std::string url = (isAtHand ? route_->url() : first->url) + "/druid/indexer/v1/leader";
    const auto leader = attempt([&] { return leaderIn(get({.url = url})); }).value_or(std::nullopt);
    return leader ? Name(leader->address.str()) : Name();
}

ServersListed DirectoryClient::listServers() {
    ServersListed list{.coordinatorLeader = Name(authorityOf(leaderUrl_))};
    const Json roles = getJson(leaderUrl_ + kApi + "cluster?full=true");
    for (const auto& [role, records] : roles.asObject()) {
        for (const Json& record : records.asArray()) {
            if (std::optional<Server> server = readListedNode(role, record)) list.servers.push_back(std::move(*server));
        }
    }
    route_->setServers(list);
    list.overlordLeader = findOverlord(list.servers);
    route_->setServers(list);
    return list;
}

std::map<Name, ServerFill> DirectoryClient::listFills() {
    std::map<Name, ServerFill> fills;
    const Json servers = getJson(leaderUrl_ + kApi + "servers?simple");
    for (const Json& entry : servers.asArray()) {
        if (entry["type"] != "historical") continue;
        const Server server = readListedHistorical(entry, leaderUrl_.starts_with("https:"));
        fills[server.name] = {server, entry.integerOr("currSize", 0)};
    }
    return fills;
}

std::vector<SegmentSummary> DirectoryClient::listServed(Name server) {
    std::vector<SegmentSummary> segments;
    JsonListReader reader([&](const Json& segment) { segments.push_back(SegmentSummary::fromJson(segment)); });
    const std::string url = leaderUrl_ + kApi + "servers/" + urlEncoded(server.str()) + "/segments?full";
    requireSuccess(url, get({.url = url,
                             .timeout = 10 * kMinute,
                             .maxSilence = 30 * kSecond,
                             .onBodyPiece = [&](std::string_view piece) { reader.feed(piece); }}));
    if (!reader.finish().isArray())
        fail(ErrorCode::kCorrupt, "{} does not answer with a list of segments.", authorityOf(url));
    return segments;
}

}  // namespace henge
