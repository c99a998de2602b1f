#include "core/node/Endpoints.h"

#include "core/base/JsonParser.h"
#include "core/base/Numbers.h"
#include "core/node/HistoricalNode.h"
#include "core/node/query/QueryEndpoint.h"

namespace henge {

namespace {

constexpr Millis kMillisBetweenAbandonChecks = 200;

ServerReply jsonReply(const Json& json, int status = 200) { return {status, json.dump()}; }

ServerReply refusal(int status, std::string_view message) {
    return jsonReply(Json::Object{{"error", message}}, status);
}

int64_t numberParameter(const ServerRequest& request, const std::string& name, std::optional<int64_t> fallback = {}) {
    const auto found = request.parameters.find(name);
    const auto value = found == request.parameters.end() ? fallback : parseLong(found->second);
    if (!value) fail(ErrorCode::kInvalidInput, "The parameter \"{}\" must be a whole number.", name);
    return *value;
}

/// Calls `wait` for a short time at once, until it gives true, the request's timeout passes, or the client leaves.
bool waitWithin(const ServerRequest& request, Millis timeout, const std::function<bool(Millis)>& wait) {
    const Stopwatch stopwatch;
    for (Millis left = timeout; left > 0 && !request.isAbandoned();) {
        if (wait(std::min(left, kMillisBetweenAbandonChecks))) return true;
        left = timeout - static_cast<Millis>(stopwatch.elapsedMillis());
    }
    return false;
}

Millis timeoutOf(const ServerRequest& request) {
    const Millis timeout = numberParameter(request, "timeout");
    if (timeout <= 0) fail(ErrorCode::kInvalidInput, "The parameter \"timeout\" must be positive.");
    return timeout;
}

std::string changeRequestText(SegmentAction action, const SegmentDescriptor& segment) {
    return fmt::format(R"({{"action":"{}",{})", actionName(action), std::string_view(segment.jsonText()).substr(1));
}

class Endpoints {
public:
    explicit Endpoints(HistoricalNode& node) : node_(node) {}

    ServerReply handle(const ServerRequest& request) {
        if (request.headers.contains("origin")) return refusal(403, "Web pages may not call this node.");
        if (auto reply = answerQueryCall(node_.queries(), request)) return std::move(*reply);
        auto reply = attempt([&] { return route(request); });
        return reply ? std::move(*reply) : refusal(400, reply.error().message);
    }

private:
    ServerReply route(const ServerRequest& request) {
        std::string_view path = request.path;
        if (path.ends_with('/')) path.remove_suffix(1);
        if (request.method == "POST") {
            if (path == "/druid-internal/v1/segments/changeRequests") return applyChanges(request);
        } else if (request.method == "GET") {
            if (path == "/druid-internal/v1/segments") return listChanges(request);
            if (path == "/druid/historical/v1/readiness") return {};
            if (path == "/druid/historical/v1/loadstatus") return jsonReply(Json::Object{{"cacheInitialized", true}});
            if (path == "/status/health") return jsonReply(true);
        }
        return refusal(404, fmt::format("This node has no {} {}.", request.method, request.path));
    }

    ServerReply listChanges(const ServerRequest& request) {
        const Millis timeout = timeoutOf(request);
        const ChangeCounter since{numberParameter(request, "counter", 0), numberParameter(request, "hash", 0)};
        ChangesSince result;
        const auto hasNews = [&](Millis patience) {
            result = since.counter < 0 ? node_.served().listAll() : node_.served().changesSince(since, patience);
            return since.counter < 0 || !result.latest || !result.changes.empty();
        };
        if (!waitWithin(request, timeout, hasNews)) return {204};
        if (!result.latest) {
            return jsonReply(Json::Object{{"resetCounter", true},
                                          {"resetCause", "The counter is too old, or is from another run."},
                                          {"counter", {}},
                                          {"requests", {}}});
        }
        std::string body =
            fmt::format(R"({{"resetCounter":false,"resetCause":null,"counter":{{"counter":{},"hash":{}}},"requests":[)",
                        result.latest->counter, result.latest->hash);
        for (const SegmentChange& change : result.changes) {
            if (body.back() != '[') body += ',';
            body += changeRequestText(change.action, change.segment);
        }
        return {200, std::move(body += "]}")};
    }

    ServerReply applyChanges(const ServerRequest& request) {
        const Millis timeout = timeoutOf(request);
        const Json requests = parseJson(request.body);
        std::vector<SegmentChange> changes;
        for (const Json& json : requests.asArray()) {
            const std::string action = json.text("action");
            if (action != "load" && action != "drop")
                fail(ErrorCode::kInvalidInput, "There is no action \"{}\".", action);
            changes.push_back(
                {action == "load" ? SegmentAction::kLoad : SegmentAction::kDrop, SegmentDescriptor::fromJson(json)});
        }
        if (changes.empty()) fail(ErrorCode::kInvalidInput, "The list of change requests is empty.");

        std::vector<LoadQueue::Ticket> tickets;
        tickets.reserve(changes.size());
        for (const auto& [action, segment] : changes) {
            tickets.push_back(action == SegmentAction::kLoad ? node_.load({segment}) : node_.drop(segment.id()));
        }
        if (!waitWithin(request, timeout, [&](Millis patience) { return node_.queue().waitForAny(tickets, patience); }))
            return {204};

        Json::Array replies;
        for (size_t i = 0; i < tickets.size(); ++i) {
            const auto outcome = node_.queue().outcome(tickets[i]);
            const bool hasFailed = outcome && !*outcome;
            const Json status = Json::Object{{"state", hasFailed ? "FAILED" : (outcome ? "SUCCESS" : "PENDING")},
                                             {"failureCause", hasFailed ? outcome->error().message : Json()}};
            replies.emplace_back(Json::Object{{"request", requests.asArray()[i]}, {"status", status}});
        }
        return jsonReply(replies);
    }

    HistoricalNode& node_;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> serveNode(HistoricalNode& node) {
    return HttpServer::start(node.settings().bindHost, node.settings().port,
                             [&node](const ServerRequest& request) { return Endpoints(node).handle(request); });
}

}  // namespace henge
