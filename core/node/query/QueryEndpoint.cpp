#include "core/node/query/QueryEndpoint.h"

#include "core/base/JsonParser.h"
#include "core/node/query/QueryService.h"

namespace henge {

namespace {

constexpr size_t kMaxResponseContextBytes = size_t{7} * 1024;

ServerReply queryError(int status, std::string_view kind, std::string_view message) {
    return {status,
            Json(Json::Object{{"error", kind}, {"errorMessage", message}, {"errorClass", {}}, {"host", {}}}).dump()};
}

/// A Broker knows an error by these exact words.
ServerReply queryError(const Error& error) {
    switch (error.code) {
        case ErrorCode::kMalformedJson: return queryError(400, "Json parse failed", error.message);
        case ErrorCode::kInvalidContext: return queryError(400, "Query context parse failed", error.message);
        case ErrorCode::kOverBudget: return queryError(400, "Resource limit exceeded", error.message);
        case ErrorCode::kUnsupported: return queryError(501, "Unsupported query", error.message);
        case ErrorCode::kTimeout: return queryError(504, "Query timeout", error.message);
        case ErrorCode::kCancelled: return queryError(500, "Query cancelled", error.message);
        case ErrorCode::kNotAllowed: return queryError(500, "Unsupported operation", error.message);
        default: return queryError(500, "Unknown exception", error.message);
    }
}

ServerReply query(QueryService& queries, const ServerRequest& request) {
    auto answer = attempt([&] { return parseJson(request.body); }).and_then([&](const Json& json) {
        return queries.query(json, QueryDialect::kHistorical, request.isAbandoned);
    });
    if (!answer) return queryError(answer.error());
    ServerReply reply{.body = std::move(answer->json)};
    if (answer->missing.empty()) return reply;

    Json::Array missing;
    for (const SegmentPiece& piece : answer->missing) missing.push_back(piece.toJson());
    std::string context = Json(Json::Object{{"missingSegments", std::move(missing)}}).dump();
    if (context.size() > kMaxResponseContextBytes) {
        return queryError(500, "Truncated response context", "Too many of the listed segments are not served here.");
    }
    reply.headers.emplace_back("X-Druid-Response-Context", std::move(context));
    return reply;
}

}  // namespace

std::optional<ServerReply> answerQueryCall(QueryService& queries, const ServerRequest& request) {
    if (request.method != "POST" || (request.path != "/druid/v2" && request.path != "/druid/v2/")) return std::nullopt;
    for (const char* name : {"content-type", "accept"}) {
        const auto header = request.headers.find(name);
        if (header != request.headers.end() && header->second.ends_with("smile")) {
            return queryError(415, "Unsupported query", "Henge does not support Smile; use JSON.");
        }
    }
    return query(queries, request);
}

}  // namespace henge
