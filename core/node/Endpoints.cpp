#include "core/node/Endpoints.h"

#include "core/node/HistoricalNode.h"
#include "core/node/SegmentEndpoints.h"
#include "core/node/StatusEndpoints.h"
#include "core/node/query/QueryEndpoint.h"

namespace henge {

namespace {

ServerReply refusal(int status, std::string_view message) {
    return {status, Json(Json::Object{{"error", message}}).dump()};
}

ServerReply route(HistoricalNode& node, SegmentEndpoints& segments, const ServerRequest& request) {
    if (auto reply = answerQueryCall(node.queries(), request)) return std::move(*reply);
    std::string_view path = request.path;
    if (path.ends_with('/')) path.remove_suffix(1);
    if (request.method == "POST" && path == "/druid-internal/v1/segments/changeRequests")
        return segments.applyChanges(request);
    if (request.method == "GET" || request.method == "HEAD") {
        if (path == "/druid-internal/v1/segments") return segments.listChanges(request);
        if (path == "/druid-internal/v1/segments/loadCapabilities") return segments.loadCapabilities();
        if (auto reply = answerStatusCall(node, path)) return std::move(*reply);
    }
    return refusal(404, fmt::format("This node has no {} {}.", request.method, request.path));
}

}  // namespace

Result<std::unique_ptr<HttpServer>> serveNode(HistoricalNode& node) {
    const auto handle = [&node, segments = std::make_shared<SegmentEndpoints>(node)](const ServerRequest& request) {
        if (request.headers.contains("origin")) return refusal(403, "Web pages may not call this node.");
        auto reply = attempt([&] { return route(node, *segments, request); });
        return reply ? std::move(*reply) : refusal(400, reply.error().message);
    };
    return HttpServer::start(node.settings().bindHost, node.settings().port, handle);
}

}  // namespace henge
