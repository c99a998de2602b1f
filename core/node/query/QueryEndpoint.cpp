#include "core/node/query/QueryEndpoint.h"

#include "core/base/JsonParser.h"
#include "core/base/SmileParser.h"
#include "core/base/Text.h"
#include "core/node/query/QueryService.h"

namespace henge {

namespace {

constexpr std::string_view kQueryPath = "/druid/v2";
// A Broker rejects a reply whose headers pass 8 KiB.
constexpr size_t kMaxResponseContextBytes = size_t{7} * 1024;
constexpr size_t kMaxQueryIdBytes = 512;

/// A Broker knows an error by these exact words.
struct ErrorKind {
    int status;
    std::string_view words;
};

constexpr ErrorKind kTruncatedContext{500, "Truncated response context"};

ErrorKind kindOf(ErrorCode code) {
    switch (code) {
        case ErrorCode::kMalformedJson: return {400, "Json parse failed"};
        case ErrorCode::kInvalidContext: return {400, "Query context parse failed"};
        case ErrorCode::kOverBudget: return {400, "Resource limit exceeded"};
        case ErrorCode::kUnavailable: return {429, "Query capacity exceeded"};
        case ErrorCode::kUnsupported: return {501, "Unsupported query"};
        case ErrorCode::kTimeout: return {504, "Query timeout"};
        case ErrorCode::kCancelled: return {500, "Query cancelled"};
        case ErrorCode::kNotAllowed: return {500, "Unsupported operation"};
        default: return {500, "Unknown exception"};
    }
}

std::string_view headerOf(const ServerRequest& request, const std::string& name) {
    const auto found = request.headers.find(name);
    return found == request.headers.end() ? std::string_view() : found->second;
}

AnswerFormat formatFor(const ServerRequest& request) {
    if (namesSmile(request, headerOf(request, "accept").empty() ? "content-type" : "accept"))
        return AnswerFormat::kSmile;
    return request.parameters.contains("pretty") ? AnswerFormat::kIndentedJson : AnswerFormat::kJson;
}

std::string responseContextFor(const std::vector<SegmentPiece>& missing) {
    Json::Array pieces;
    for (const SegmentPiece& piece : missing) pieces.push_back(piece.toJson());
    return Json(Json::Object{{"missingSegments", std::move(pieces)}}).dump();
}

ServerReply answer(QueryService& queries, const ServerRequest& request) {
    std::string responseContext = "{}";
    const QueryCall call{
        .format = formatFor(request),
        .remoteAddress = request.peer,
        .isCancelled = request.isAbandoned,
        // A Broker that did not hear of every missing segment would take a short answer for a whole one.
        .onMissing = [&](const std::vector<SegmentPiece>& missing) {
            responseContext = responseContextFor(missing);
            if (responseContext.size() <= kMaxResponseContextBytes) return;
            fail(ErrorCode::kOverBudget, "{} of the listed segments are not served here, which is too many to name.",
                 missing.size());
        }};
    const auto parse = namesSmile(request, "content-type") ? parseSmile : parseJson;
    QueryOutcome outcome = queries.answer(attempt([&] { return parse(request.body); }), call);

    ServerReply reply;
    if (call.format == AnswerFormat::kSmile) reply.contentType = kSmileType;
    reply.headers.emplace_back("X-Druid-Query-Id", prefixOfBytes(printable(outcome.queryId), kMaxQueryIdBytes));
    if (outcome.answer) {
        reply.body = std::move(outcome.answer->json);
        reply.headers.emplace_back("X-Druid-Response-Context", std::move(responseContext));
        return reply;
    }
    const Error& error = outcome.answer.error();
    const ErrorKind kind = responseContext.size() > kMaxResponseContextBytes ? kTruncatedContext : kindOf(error.code);
    reply.status = kind.status;
    reply.body =
        encoded(Json::Object{{"error", kind.words}, {"errorMessage", error.message}, {"errorClass", {}}, {"host", {}}},
                call.format);
    return reply;
}

}  // namespace

bool namesSmile(const ServerRequest& request, const std::string& header) {
    const std::string_view value = headerOf(request, header);
    const std::string type = asciiLower(trimmed(value.substr(0, value.find(';'))));
    return type == kSmileType || type == "application/smile";
}

std::optional<ServerReply> answerQueryCall(QueryService& queries, const ServerRequest& request) {
    if (!request.path.starts_with(kQueryPath)) return std::nullopt;
    const std::string_view rest = std::string_view(request.path).substr(kQueryPath.size());
    if (request.method == "POST" && (rest.empty() || rest == "/")) return answer(queries, request);
    if (request.method != "DELETE" || !rest.starts_with('/') || rest.size() == 1) return std::nullopt;
    queries.cancel(rest.substr(1));
    return ServerReply{.status = 202};
}

}  // namespace henge
