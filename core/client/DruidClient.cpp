#include "core/client/DruidClient.h"

#include <algorithm>
#include <random>

#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/client/JsonListReader.h"
#include "core/client/QuestionPaths.h"

namespace henge {

namespace {

constexpr std::string_view kAcceptJson = "Accept: application/json";
/// Short, because only the end of a poll reveals a server that has frozen.
constexpr Millis kLongPoll = 15 * kSecond;
constexpr Millis kLongestDownload = 10 * kMinute;
/// Druid's own default.
constexpr Millis kQueryTimeout = 5 * kMinute;
constexpr Millis kGrace = 10 * kSecond;

HttpRequest getJson(std::string url) {
    return {.url = std::move(url), .headers = {std::string(kAcceptJson)}, .acceptsGzip = true};
}

void postOne(HttpRequest& request, Json element) {
    request.method = "POST";
    request.headers.emplace_back("Content-Type: application/json");
    request.body = Json(Json::Array{std::move(element)}).dump();
}

template <class Read>
auto reading(std::string_view url, Read read) {
    try {
        return read();
    } catch (const Failure& failure) {
        fail(ErrorCode::kCorrupt, "{} does not answer as Druid does. {}", authorityOf(url), failure.what());
    }
}

/// Hands `done` what `read` makes of a successful answer, or else the error.
template <class T, class Read>
HttpClient::Callback decoding(const std::string& url, DruidClient::Callback<T> done, Read read) {
    return [url, done = std::move(done), read](Result<HttpResponse> result) {
        done(attempt([&]() -> T {
            const HttpResponse response = orThrow(std::move(result));
            if (response.status / 100 != 2) throw Failure(describeRefusal(url, response));
            return reading(url, [&] { return read(response); });
        }));
    };
}

std::shared_ptr<JsonListReader> streamList(HttpRequest& request, std::function<void(const Json&)> visit) {
    auto reader = std::make_shared<JsonListReader>(std::move(visit));
    request.onBodyPiece = [reader, url = request.url](std::string_view piece) {
        reading(url, [&] { reader->feed(piece); });
    };
    return reader;
}

std::vector<QueueEntry> readLoadQueues(const HttpResponse& response) {
    const Json queues = parseJson(response.body);
    std::vector<QueueEntry> entries;
    for (const auto& [server, queue] : queues.asObject()) {
        for (const SegmentAction action : {SegmentAction::kLoad, SegmentAction::kDrop}) {
            for (const Json& id : queue.list(action == SegmentAction::kLoad ? "segmentsToLoad" : "segmentsToDrop")) {
                QueueEntry entry{.server = Name(server), .action = action, .subject = id.asString()};
                const std::vector<SegmentId> readings = readingsOfSegmentId(entry.subject);
                if (!readings.empty()) entry.segment = readings.front();
                entries.push_back(std::move(entry));
            }
        }
    }
    return entries;
}

UsedSegment readUsedSegment(const Json& segment) {
    const int64_t numWanted = std::clamp<int64_t>(segment.integerOr("replicationFactor", -1), -1, INT16_MAX);
    return {SegmentSummary::fromJson(segment), segment.flagOr("overshadowed", false), static_cast<int16_t>(numWanted)};
}

Answer::Outcome outcomeOfStatus(int status) {
    using enum Answer::Outcome;
    return status == 200                    ? kRead
           : status == 204 || status == 404 ? kAbsent
           : status == 401 || status == 403 ? kForbidden
                                            : kFailed;
}

/// A Date has whole seconds and takes time to come, so only a clear difference counts.
Millis clockLeadIn(const HttpResponse& response, const Interval& call) {
    const bool agrees = response.date == 0 || (response.date + kSecond >= call.start && response.date <= call.end);
    return agrees ? 0 : response.date + kSecond / 2 - call.end;
}

ErrorCode codeOfStatus(int status) {
    switch (status) {
        case 400: return ErrorCode::kInvalidInput;
        case 401:
        case 403: return ErrorCode::kNotAllowed;
        case 429: return ErrorCode::kOverBudget;
        case 501: return ErrorCode::kUnsupported;
        case 504: return ErrorCode::kTimeout;
        default: return ErrorCode::kUnavailable;
    }
}

std::string causeIn(const Json& error) {
    const auto text = [&](std::string_view key) { return error[key].isString() ? error.text(key) : std::string(); };
    std::string cause = text("errorMessage").empty() ? text("error") : text("errorMessage");
    // Jackson goes on to name a place in the text that Henge sent, which is not the text that the user typed.
    cause = shortened(trimmed(cause.substr(0, cause.find('\n'))), 400);
    while (cause.ends_with('.')) cause.pop_back();
    return cause;
}

/// What a server, or a proxy in front of it, holds against the sender and not against the request.
std::optional<std::string> complaintAboutSender(const HttpResponse& response) {
    if (!response.user.empty() && response.status == 401)
        return fmt::format("rejects the login of \"{}\": the password or the user is wrong", response.user);
    if (!response.user.empty() && response.status == 403)
        return fmt::format("says that \"{}\" lacks the permission for this", response.user);
    if (response.status != 400) return std::nullopt;
    // nginx completes the handshake, and tells of TLS faults in a page.
    const auto says = [&](std::string_view words) { return response.body.find(words) != std::string::npos; };
    if (says("No required SSL certificate")) return "wants a client certificate";
    if (says("The SSL certificate error")) return "rejects the client certificate";
    if (says("plain HTTP request was sent to HTTPS")) return "wants https";
    return std::nullopt;
}

std::string newQueryId() {
    std::random_device random;
    return fmt::format("henge-{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

Error describeRefusal(std::string_view url, const HttpResponse& response) {
    const Json error = attempt([&] { return parseJson(response.body); }).value_or(Json());
    const std::string cause = causeIn(error);
    const ErrorCode code = codeOfStatus(response.status);
    const std::string_view peer = response.peer.empty() ? authorityOf(url) : std::string_view(response.peer);
    if (const std::optional<std::string> complaint = complaintAboutSender(response)) {
        return {ErrorCode::kNotAllowed,
                fmt::format("{} {} (HTTP {}).{}", peer, *complaint, response.status,
                            cause.empty() || response.status != 403 ? "" : " It says: " + cause + ".")};
    }
    // For a query that it cannot parse, Druid gives a stock message, and Jackson's class is the only clue.
    const std::string type = error["errorClass"].isString() ? error.text("errorClass") : "";
    if (cause.starts_with("Unhandled exception") && type.starts_with("com.fasterxml.jackson")) {
        const char* fault =
            type.ends_with("InvalidTypeIdException") ? "a type is missing or unknown" : "a field is missing or wrong";
        return {ErrorCode::kInvalidInput,
                fmt::format("{} cannot read the query: {}, and only its log says which.", peer, fault)};
    }
    if (!cause.empty()) return {code, fmt::format("{} says: {}.", peer, cause)};
    const std::string_view meaning = response.status == 401   ? "wants credentials"
                                     : response.status == 403 ? "does not permit this"
                                     : response.status == 503 ? "is not ready"
                                                              : "refused the request";
    return {code, fmt::format("{} {} (HTTP {}).", peer, meaning, response.status)};
}

void DruidClient::pollInventory(const std::string& url, std::optional<InventoryCursor> cursor,
                                const std::stop_token& stop, Callback<InventoryReply> done) {
    const std::string place = cursor ? fmt::format("counter={}&hash={}", cursor->counter, cursor->hash) : "counter=-1";
    HttpRequest request = getJson(fmt::format("{}/druid-internal/v1/segments?{}&timeout={}", url, place, kLongPoll));
    request.timeout = cursor ? kLongPoll + kGrace : kLongestDownload;
    request.maxSilence = cursor ? 0 : kGrace;

    const auto reply = std::make_shared<InventoryReply>();
    const auto reader = streamList(request, [reply](const Json& change) {
        const bool isLoad = change["action"] == "load";
        if (!isLoad && change["action"] != "drop") return;
        reply->changes.emplace_back(isLoad ? SegmentAction::kLoad : SegmentAction::kDrop,
                                    SegmentSummary::fromJson(change));
    });
    http_.send(std::move(request), stop, decoding(url, std::move(done), [=](const HttpResponse& response) {
                   if (response.status == 204 && cursor) return InventoryReply{cursor};
                   const Json envelope = reader->finish();
                   if (cursor && envelope.flagOr("resetCounter", false)) return InventoryReply{};
                   const Json& counter = envelope.required("counter");
                   reply->cursor = {counter.integer("counter"), counter.integer("hash")};
                   return std::move(*reply);
               }));
}

void DruidClient::listLoadQueues(const std::string& url, const std::stop_token& stop,
                                 Callback<std::vector<QueueEntry>> done) {
    http_.send(getJson(url + "/druid/coordinator/v1/loadqueue"), stop, decoding(url, std::move(done), readLoadQueues));
}

void DruidClient::listUsedSegments(const std::string& url, std::optional<Name> dataSource, const std::stop_token& stop,
                                   Callback<std::vector<UsedSegment>> done) {
    HttpRequest request = getJson(url + "/druid/coordinator/v1/metadata/segments?includeOvershadowedStatus");
    if (dataSource) request.url += "&datasources=" + urlEncoded(dataSource->str());
    request.timeout = kLongestDownload;
    request.maxSilence = 3 * kGrace;

    const auto segments = std::make_shared<std::vector<UsedSegment>>();
    const auto reader =
        streamList(request, [segments](const Json& segment) { segments->push_back(readUsedSegment(segment)); });
    http_.send(std::move(request), stop, decoding(url, std::move(done), [=](const HttpResponse& response) {
                   if (response.status == 200 && !reader->finish().isArray()) {
                       fail(ErrorCode::kCorrupt, "Expected a list of segments.");
                   }
                   std::ranges::sort(*segments, {}, &UsedSegment::id);
                   return std::move(*segments);
               }));
}

void DruidClient::ask(const std::string& url, const Question& question, const std::stop_token& stop,
                      std::function<void(Answer)> done) {
    HttpRequest request = getJson(url + pathOf(question));
    const auto answer = std::make_shared<Answer>();
    std::shared_ptr<JsonListReader> reader;
    if (question.topic == Question::Topic::kUsedSegments || question.topic == Question::Topic::kFeed) {
        request.timeout = kLongestDownload;
        request.maxSilence = kGrace;
        reader = streamList(request, [answer, dataSource = Json(question.dataSource.str())](const Json& segment) {
            if (segment["dataSource"] == dataSource) answer->segments.push_back(readUsedSegment(segment));
        });
    } else if (question.topic == Question::Topic::kPropertiesIfUp) {
        request.timeout = 2 * kSecond;
    } else if (question.topic == Question::Topic::kLoadOrder) {
        postOne(request, parseJson(question.record).set("action", "load"));
    } else if (question.topic == Question::Topic::kStoredSegments) {
        postOne(request, formatInterval(question.interval));
    }
    http_.send(std::move(request), stop, [=, done = std::move(done), askedAt = now()](Result<HttpResponse> result) {
        answer->time = now();
        answer->outcome = result ? outcomeOfStatus(result->status) : Answer::Outcome::kUnreachable;
        const Result<> read = attempt([&] {
            const HttpResponse response = orThrow(std::move(result));
            answer->clockLead = clockLeadIn(response, {askedAt, answer->time});
            answer->status = response.status;
            // A Coordinator that does not lead says so with a 404.
            if (response.status == 404)
                answer->json = attempt([&] { return parseJson(response.body); }).value_or(Json());
            if (!answer->isRead()) throw Failure(describeRefusal(url, response));
            answer->json = reading(url, [&] { return reader ? reader->finish() : parseJson(response.body); });
            std::ranges::sort(answer->segments, {}, &UsedSegment::id);
        });
        if (!read) {
            if (answer->isRead()) answer->outcome = Answer::Outcome::kUnreachable;
            answer->problem = read.error().message;
            answer->segments = {};
        }
        done(std::move(*answer));
    });
}

HttpResponse DruidClient::runQuery(const std::string& endpoint, const Json& body, const char* idKey,
                                   const std::stop_token& stop) {
    Json context = body["context"].asObject();
    const std::string id = context.has(idKey) ? context.text(idKey) : newQueryId();
    const Millis timeout = std::min(context.integerOr("timeout", kQueryTimeout), kDay);
    Result<HttpResponse> result = http_.fetch({.method = "POST",
                                               .url = endpoint,
                                               .headers = {std::string(kAcceptJson), "Content-Type: application/json"},
                                               .body = Json(body).set("context", context.set(idKey, id)).dump(),
                                               .timeout = timeout > 0 ? timeout + kGrace : 0},
                                              stop);
    if (!result && result.error().code == ErrorCode::kCancelled) {
        // Druid goes on with a query whose client has left. Its answer to this changes nothing here.
        std::ignore = http_.fetch({.method = "DELETE", .url = endpoint + urlEncoded(id), .timeout = kSecond});
        fail(ErrorCode::kCancelled, "The query was cancelled.");
    }
    HttpResponse response = orThrow(std::move(result));
    if (response.status != 200) throw Failure(describeRefusal(endpoint, response));
    // The formats of one row a line end with an empty line.
    const bool isLines =
        body["resultFormat"] == "csv" || body["resultFormat"] == "objectLines" || body["resultFormat"] == "arrayLines";
    if (isLines ? !("\n" + response.body).ends_with("\n\n") : !trimmed(response.body).ends_with(']'))
        fail(ErrorCode::kUnavailable, "The query failed on {} after it had begun to answer.", authorityOf(endpoint));
    return response;
}

Result<std::string> DruidClient::query(const std::string& url, const Json& query, const std::stop_token& stop) {
    return attempt([&] {
        query.required("queryType");
        HttpResponse response = runQuery(url + "/druid/v2/", query, "queryId", stop);
        const Json remarks =
            attempt([&] { return parseJson(response.header("x-druid-response-context")); }).value_or(Json());
        if (query["intervals"].has("segments") && !remarks.list("missingSegments").empty())
            fail(ErrorCode::kUnavailable, "{} does not serve a segment that the query lists.", authorityOf(url));
        return std::move(response.body);
    });
}

Result<std::string> DruidClient::querySql(const std::string& url, const Json& request, const std::stop_token& stop) {
    return attempt([&] { return runQuery(url + "/druid/v2/sql/", request, "sqlQueryId", stop).body; });
}

}  // namespace henge
