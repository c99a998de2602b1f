#include "core/client/DruidOrders.h"

#include <algorithm>
#include <bit>
#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/client/DruidClient.h"

namespace henge {

namespace {

constexpr const char* kCoordinatorApi = "/druid/coordinator/v1/";
/// Jetty allows 8 KiB for all headers, and an escape triples a letter's bytes.
constexpr size_t kMaxHeaderBytes = 1000;
constexpr size_t kMaxMarksAtOnce = 1000;

Result<> successOf(const std::string& url, const Result<HttpResponse>& response) {
    if (!response) return tl::make_unexpected(response.error());
    if (response->status / 100 != 2) return tl::make_unexpected(describeRefusal(url, *response));
    return {};
}

}  // namespace

std::string headerValueOf(std::string_view text) {
    const std::string cut = shortened(text, kMaxHeaderBytes);
    std::string value;
    for (size_t next = 0; next < cut.size();) {
        const auto lead = static_cast<uint8_t>(cut[next++]);
        const int numOnes = std::countl_one(lead);
        uint32_t letter = lead & (0x7FU >> numOnes);
        for (int left = std::min(numOnes, 4) - 1; left > 0 && next < cut.size() && (cut[next] & 0xC0) == 0x80; --left)
            letter = letter << 6 | (cut[next++] & 0x3F);
        const bool isControl = letter < 0x20 || (letter >= 0x7F && letter < 0xA0);
        value += letter > 0xFF ? fmt::format("\\u{:04x}", letter)
                               : std::string(1, isControl ? ' ' : static_cast<char>(letter));
    }
    return std::string(trimmed(value));
}

DruidOrders::DruidOrders(std::shared_ptr<const HttpRoute> route, ChangePermit permit, const Signature& signature,
                         std::stop_token stop)
    : permit_(std::move(permit)),
      headers_{"Accept: application/json", "Content-Type: application/json",
               "X-Druid-Author: " + headerValueOf(signature.author),
               "X-Druid-Comment: " + headerValueOf(signature.comment)},
      stop_(std::move(stop)),
      http_(std::move(route)) {}

Result<HttpResponse> DruidOrders::send(const char* method, const std::string& url, const Json& body) {
    if (permit_.isWithdrawn()) return failed(ErrorCode::kNotAllowed, "The connection was made read-only.");
    if (stop_.stop_requested()) return failed(ErrorCode::kCancelled, "It was stopped.");
    return http_.fetch({.method = method,
                        .url = url,
                        .headers = headers_,
                        .body = body.isNull() ? "" : body.dump(),
                        .timeout = kMinute},
                       stop_);
}

Result<> DruidOrders::saveRules(const std::string& coordinatorUrl, Name dataSource, const Json& rules) {
    const std::string url = coordinatorUrl + kCoordinatorApi + "rules/" + urlEncoded(dataSource.str());
    return successOf(url, send("POST", url, rules));
}

Result<> DruidOrders::changeConfig(const std::string& coordinatorUrl, const Json& members) {
    return successOf(coordinatorUrl, send("POST", coordinatorUrl + kCoordinatorApi + "config", members));
}

Result<HttpResponse> DruidOrders::sendMark(const Leaders& leaders, Name dataSource, bool isUsed, const Json& filter) {
    const std::string tail = "datasources/" + urlEncoded(dataSource.str()) + (isUsed ? "/markUsed" : "/markUnused");
    if (!leaders.overlordUrl.empty()) {
        Result<HttpResponse> response = send("POST", leaders.overlordUrl + "/druid/indexer/v1/" + tail, filter);
        const bool isForCoordinator = response ? response->status == 404 || response->status == 405
                                               : response.error().code == ErrorCode::kUnavailable;
        if (!isForCoordinator) return response;
    }
    return send("POST", leaders.coordinatorUrl + kCoordinatorApi + tail, filter);
}

Result<> DruidOrders::mark(const Leaders& leaders, Name dataSource, bool isUsed, std::span<const SegmentId> segments) {
    const std::string& url = leaders.coordinatorUrl;
    const std::string each = url + kCoordinatorApi + "datasources/" + urlEncoded(dataSource.str()) + "/segments/";
    Result<> result;
    for (size_t first = 0; first < segments.size(); first += kMaxMarksAtOnce) {
        Json::Array ids;
        for (const SegmentId& id : segments.subspan(first, std::min(kMaxMarksAtOnce, segments.size() - first)))
            ids.emplace_back(id.str());
        Result<HttpResponse> response = sendMark(leaders, dataSource, isUsed, Json::Object{{"segmentIds", ids}});
        // Druid 28 does nothing for a datasource of which nothing is served, unless it is asked for one segment.
        if (response && response->status == 204) {
            for (size_t index = 0; index < ids.size() && response; ++index)
                response = send(isUsed ? "POST" : "DELETE", each + urlEncoded(ids[index].asString()), Json());
        }
        if (result || !response) result = successOf(url, response);
        if (!response) break;
    }
    return result;
}

Result<> DruidOrders::markUsedWithin(const Leaders& leaders, Name dataSource, const Interval& interval) {
    const auto response = sendMark(leaders, dataSource, true, Json::Object{{"interval", formatInterval(interval)}});
    if (response && response->status == 204) {
        return failed(ErrorCode::kUnsupported,
                      "This release marks an interval only while some of the datasource is served; name a segment by "
                      "its id first.");
    }
    return successOf(leaders.coordinatorUrl, response);
}

Result<std::map<SegmentId, Result<>>> DruidOrders::order(const std::string& historicalUrl, SegmentAction action,
                                                         std::span<const SegmentDescriptor> segments) {
    return attempt([&] {
        Json::Array orders;
        for (const SegmentDescriptor& segment : segments)
            orders.push_back(segment.json().set("action", actionName(action)));
        const auto response =
            send("POST", historicalUrl + "/druid-internal/v1/segments/changeRequests?timeout=2000", orders);
        orThrow(successOf(historicalUrl, response));
        std::map<SegmentId, Result<>> ended;
        if (response->status == 204) return ended;
        forEachJsonElement(response->body, [&](const Json& reply) {
            const Json& status = reply["status"];
            if (status["state"] == "PENDING") return;
            Result<>& result = ended[SegmentSummary::fromJson(reply["request"]).id];
            if (status["state"] != "SUCCESS")
                result = failed(ErrorCode::kUnavailable, "{}",
                                status.optionalText("failureCause").value_or("No reason was given."));
        });
        return ended;
    });
}

}  // namespace henge
