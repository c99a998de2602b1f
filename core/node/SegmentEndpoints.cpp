#include "core/node/SegmentEndpoints.h"

#include <absl/cleanup/cleanup.h>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Numbers.h"
#include "core/base/SmileParser.h"
#include "core/base/SmileWriter.h"
#include "core/node/HistoricalNode.h"
#include "core/node/query/QueryEndpoint.h"

namespace henge {

namespace {

constexpr Millis kMillisBetweenAbandonChecks = 200;
/// Small segments load faster than their batch can be sent again, so an answer waits this long for the rest.
constexpr Millis kMillisToFinishBatch = 50;
/// While more changes are on their way a poll gathers them, so that followers are not called back for each.
constexpr Millis kMillisToGatherChanges = 30;
/// A Coordinator repeats what is pending at once.
constexpr Millis kMaxUnreportedAge = 5 * kSecond;

int64_t numberParameter(const ServerRequest& request, const std::string& name, std::optional<int64_t> fallback = {}) {
    const auto found = request.parameters.find(name);
    const auto value = found == request.parameters.end() ? fallback : parseLong(found->second);
    if (!value) fail(ErrorCode::kInvalidInput, "The parameter \"{}\" must be a whole number.", name);
    return *value;
}

Millis timeoutOf(const ServerRequest& request) {
    const Millis timeout = numberParameter(request, "timeout");
    if (timeout <= 0) fail(ErrorCode::kInvalidInput, "The parameter \"timeout\" must be positive.");
    return timeout;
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

ServerReply encodedFor(const ServerRequest& request, std::string json) {
    if (!namesSmile(request, "accept")) return {200, std::move(json)};
    SmileWriter writer;
    replayJson(json, writer);
    return {200, writer.take(), std::string(kSmileType)};
}

/// Descriptors are spliced in as text, since a full list holds very many.
void appendRequest(std::string& json, const SegmentChange& change) {
    json.append(R"({"action":")").append(actionName(change.action)).append("\",").append(change.segment.jsonText(), 1);
}

std::string changesText(const ChangesSince& result) {
    if (!result.latest) {
        return R"({"resetCounter":true,"resetCause":"The counter is too old, or is from another run.","counter":null,"requests":null})";
    }
    std::string json =
        fmt::format(R"({{"resetCounter":false,"resetCause":null,"counter":{{"counter":{},"hash":{}}},"requests":[)",
                    result.latest->counter, result.latest->hash);
    for (const SegmentChange& change : result.changes) {
        if (json.back() != '[') json += ',';
        appendRequest(json, change);
    }
    return std::move(json += "]}");
}

std::vector<SegmentChange> readChanges(const ServerRequest& request) {
    const Json requests = namesSmile(request, "content-type") ? parseSmile(request.body) : parseJson(request.body);
    std::vector<SegmentChange> changes;
    for (const Json& json : requests.asArray()) {
        const std::string action = json.text("action");
        if (action != "load" && action != "drop") fail(ErrorCode::kInvalidInput, "There is no action \"{}\".", action);
        changes.push_back(
            {action == "load" ? SegmentAction::kLoad : SegmentAction::kDrop, SegmentDescriptor::fromJson(json)});
    }
    if (changes.empty()) fail(ErrorCode::kInvalidInput, "The list of change requests is empty.");
    return changes;
}

Json statusOf(const std::optional<Result<>>& outcome) {
    const bool hasFailed = outcome && !*outcome;
    return Json::Object{{"state", hasFailed ? "FAILED" : (outcome ? "SUCCESS" : "PENDING")},
                        {"failureCause", hasFailed ? outcome->error().message : Json()}};
}

}  // namespace

ServerReply SegmentEndpoints::listChanges(const ServerRequest& request) {
    const Millis timeout = timeoutOf(request);
    const ChangeCounter since{numberParameter(request, "counter", 0), numberParameter(request, "hash", 0)};
    const bool isDruid = namesSmile(request, "accept");
    if (isDruid) node_.polls().begin(request.peer);
    const absl::Cleanup noteEnd = [&] {
        if (isDruid) node_.polls().end(request.peer);
    };
    ChangesSince result;
    const auto hasNews = [&](Millis patience) {
        result = since.counter < 0 ? node_.served().listAll() : node_.served().changesSince(since, patience);
        return since.counter < 0 || !result.latest || !result.changes.empty();
    };
    if (!waitWithin(request, timeout, hasNews)) return {204};
    if (since.counter >= 0) {
        node_.queue().waitUntilIdle(kMillisToGatherChanges);
        hasNews(0);
    }
    return encodedFor(request, changesText(result));
}

LoadQueue::Ticket SegmentEndpoints::order(SegmentAction action, const SegmentDescriptor& segment) {
    std::unique_lock lock(mutex_);
    const auto earlier = unreported_.extract(segment.id());
    lock.unlock();
    if (action == SegmentAction::kDrop) return node_.drop(segment.id());
    if (earlier && now() - earlier.mapped().since < kMaxUnreportedAge) {
        const auto outcome = node_.queue().outcome(earlier.mapped().ticket);
        if (outcome && !*outcome) return earlier.mapped().ticket;
    }
    return node_.load({segment});
}

ServerReply SegmentEndpoints::applyChanges(const ServerRequest& request) {
    const Millis timeout = timeoutOf(request);
    const std::vector<SegmentChange> changes = readChanges(request);
    std::vector<LoadQueue::Ticket> tickets;
    tickets.reserve(changes.size());
    for (const auto& [action, segment] : changes) tickets.push_back(order(action, segment));
    const bool hasNews =
        waitWithin(request, timeout, [&](Millis patience) { return node_.queue().waitForAny(tickets, patience); });
    if (hasNews) node_.queue().waitForAll(tickets, kMillisToFinishBatch);

    const std::scoped_lock lock(mutex_);
    const Millis time = now();
    std::erase_if(unreported_, [&](const auto& each) { return time - each.second.since > kMaxUnreportedAge; });
    std::string json = "[";
    for (size_t i = 0; i < tickets.size(); ++i) {
        const auto outcome = hasNews ? node_.queue().outcome(tickets[i]) : std::nullopt;
        if (!outcome && changes[i].action == SegmentAction::kLoad)
            unreported_[changes[i].segment.id()] = {tickets[i], time};
        appendRequest(json.append(i == 0 ? "" : ",").append(R"({"request":)"), changes[i]);
        json.append(R"(,"status":)").append(statusOf(outcome).dump()).append("}");
    }
    return hasNews ? encodedFor(request, json + "]") : ServerReply{204};
}

ServerReply SegmentEndpoints::loadCapabilities() const {
    const size_t numThreads = node_.settings().numLoadingThreads;
    return {200, Json(Json::Object{{"numLoadingThreads", numThreads}, {"numTurboLoadingThreads", numThreads}}).dump()};
}

}  // namespace henge
