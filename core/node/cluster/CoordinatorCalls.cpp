#include "core/node/cluster/CoordinatorCalls.h"

#include <algorithm>
#include "core/base/JsonParser.h"

namespace henge {

namespace {

using Kind = SyncReport::Kind;

constexpr Millis kCallLimit = 5 * kSecond;

/// Null unless the call gave 200 and JSON.
Json jsonOf(const Result<HttpResponse>& reply) {
    if (!reply || reply->status != 200) return {};
    return attempt([&] { return parseJson(reply->body); }).value_or(Json());
}

SyncReport readSyncReport(const HttpResponse& reply, const std::string& serverName) {
    // Druid's authorizer answers 403 too, and always with this member.
    const bool isDenied =
        reply.status == 401 || (reply.status == 403 && reply.body.find("Access-Check-Result") != std::string::npos);
    if (isDenied)
        return {.kind = Kind::kWithheld, .fault = fmt::format("It wants credentials (HTTP {}).", reply.status)};
    if (reply.status == 403) return {Kind::kZooKeeperInventory};
    if (reply.status >= 500) return {Kind::kNotAtWork};
    const auto report = attempt([&] {
        const Json view = jsonOf(reply);
        if (!view.isObject()) fail(ErrorCode::kCorrupt, "No report.");
        // The time since a success reads 0 until the first.
        return SyncReport{Kind::kHttpInventory, view[serverName].integerOr("consecutiveFailedAttemptCount", 0),
                          view[serverName].integerOr("millisSinceLastSuccess", 0) > 0};
    });
    return report.value_or(SyncReport{
        .kind = Kind::kWithheld, .fault = fmt::format("It gives no report of its syncs (HTTP {}).", reply.status)});
}

}  // namespace

CoordinatorCalls::CoordinatorCalls(std::string url, const MembershipSettings& settings)
    : url_(std::move(url)), serverName_(settings.address.str()) {
    if (settings.user.empty()) return;
    url_.insert(url_.find("//") + 2, fmt::format("{}:{}@", urlEncoded(settings.user), urlEncoded(settings.password)));
}

Result<HttpResponse> CoordinatorCalls::call(std::string method, std::string_view path, const std::stop_token& stop) {
    return http_.fetch({.method = std::move(method),
                        .url = url_ + std::string(path),
                        .headers = {"Accept: application/json"},
                        .timeout = kCallLimit},
                       stop);
}

SyncReport CoordinatorCalls::syncReport(const std::stop_token& stop) {
    const Result<HttpResponse> reply = call("GET", "/druid-internal/v1/httpServerInventoryView", stop);
    if (!reply) return {.kind = Kind::kNoAnswer, .fault = reply.error().message};
    SyncReport report = readSyncReport(*reply, serverName_);
    if (report.kind == Kind::kHttpInventory && !hasRun_) {
        hasRun_ = !isInStartDelay(stop);
        if (!hasRun_) report.kind = Kind::kNotAtWork;
    }
    return report;
}

bool CoordinatorCalls::isInStartDelay(const std::stop_token& stop) {
    if (const Json groups = jsonOf(call("GET", "/druid/coordinator/v1/duties", stop))["dutyGroups"]; groups.isArray()) {
        return std::ranges::none_of(groups.asArray(), [](const Json& group) {
            return group["name"] == "HistoricalManagementDuties" && group.has("lastRunStart");
        });
    }
    // Older releases list no duties, but their first run makes a queue for each server.
    return jsonOf(call("GET", "/druid/coordinator/v1/loadqueue?simple", stop)) == Json(Json::Object());
}

std::vector<SegmentDescriptor> CoordinatorCalls::broadcastSegments(const std::stop_token& stop) {
    const Json list = jsonOf(call("POST", "/druid/coordinator/v1/metadata/bootstrapSegments", stop));
    std::vector<SegmentDescriptor> segments;
    if (!list.isArray()) return segments;
    for (const Json& each : list.asArray()) {
        if (auto segment = attempt([&] { return SegmentDescriptor::fromJson(each); })) {
            segments.push_back(std::move(*segment));
        }
    }
    return segments;
}

}  // namespace henge
