#include "core/operations/actions/Planning.h"

#include <algorithm>
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/diagnosis/forecast/Forecast.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

/// Each becomes a clause of one SQL query, or a query of its own.
constexpr size_t kMaxIntervals = 20;

std::vector<Interval> intervalsOf(const std::vector<SegmentId>& segments) {
    std::vector<Interval> intervals;
    intervals.reserve(segments.size());
    for (const SegmentId& id : segments) intervals.push_back(id.interval);
    intervals = condensed(std::move(intervals));
    return intervals.size() > kMaxIntervals ? std::vector{spanOf(segments)} : intervals;
}

template <class Part>
const Part* required(Inquiry& inquiry, const Part* part, std::string_view subject) {
    if (part || !inquiry.isComplete()) return part;
    if (inquiry.coordinator().isEmpty()) fail(ErrorCode::kUnavailable, "No Coordinator is leading.");
    fail(ErrorCode::kUnavailable, "{}",
         inquiry.unknowns().empty() ? fmt::format("The Coordinator does not tell {}.", subject)
                                    : inquiry.unknowns().back());
}

}  // namespace

Planner::Planner(Connection& connection, const std::stop_token& stop, LocalMember* member)
    : connection(connection), stop(stop), records(routeOf(connection), stop), member(member) {}

EmbeddedConnection* Planner::embedded() const { return dynamic_cast<EmbeddedConnection*>(&connection); }

void Planner::requireCluster(std::string_view subject) const {
    if (embedded()) fail(ErrorCode::kUnsupported, "{} needs a cluster; the embedded node has no Coordinator.", subject);
    const Freshness servers = connection.snapshot()->serverList;
    if (servers.state != Freshness::State::kLive)
        fail(ErrorCode::kUnavailable, "The cluster's servers are not known. {}", servers.problem);
}

std::string Planner::leaderUrl(ServerRole role) const {
    const auto snapshot = connection.snapshot();
    const auto leader = std::ranges::find_if(
        snapshot->servers, [&](const ServerState& each) { return each.isLeader && each.role == role; });
    return leader == snapshot->servers.end() ? "" : leader->url;
}

std::string Planner::coordinatorUrl() const {
    std::string url = leaderUrl(ServerRole::kCoordinator);
    if (url.empty()) fail(ErrorCode::kUnavailable, "No Coordinator is leading.");
    return url;
}

std::string Planner::historicalUrl(Name server) const {
    const auto snapshot = connection.snapshot();
    if (const ServerState* historical = snapshot->findHistorical(server)) return historical->url;
    std::vector<std::string> names;
    for (const ServerState& each : snapshot->servers) {
        if (each.role == ServerRole::kHistorical) names.push_back(each.name.str());
    }
    fail(ErrorCode::kInvalidInput, "The cluster has no Historical \"{}\"; it has {}.", server.str(),
         names.empty() ? "none" : listed(names));
}

Plan Planner::judge(const std::function<void(Inquiry&, Plan&)>& judge) const {
    Plan plan;
    orThrow(investigate(connection, 0, stop, [&](Inquiry& inquiry) {
        plan = {};
        judge(inquiry, plan);
        for (const std::string& unknown : inquiry.unknowns()) plan.warn(unknown);
    }));
    return plan;
}

template <class Segment>
std::vector<Segment> Planner::usedAround(const std::vector<SegmentId>& segments) {
    std::map<Name, std::vector<SegmentId>> byDataSource;
    for (const SegmentId& id : segments) byDataSource[id.dataSource].push_back(id);
    std::vector<Segment> used;
    for (const auto& [dataSource, ids] : byDataSource)
        std::ranges::move(records.used<Segment>(coordinatorUrl(), dataSource, intervalsOf(ids)),
                          std::back_inserter(used));
    return used;
}

template <class Segment>
std::optional<std::vector<Segment>> Planner::unusedAmong(const std::vector<SegmentId>& segments) {
    const std::set<SegmentId> wanted(segments.begin(), segments.end());
    std::vector<Segment> found;
    for (const Interval& interval : intervalsOf(segments)) {
        auto unused = records.unused<Segment>(coordinatorUrl(), segments.front().dataSource, interval);
        if (!unused) return std::nullopt;
        std::erase_if(*unused, [&](const Segment& each) { return !wanted.contains(idOf(each)); });
        std::ranges::move(*unused, std::back_inserter(found));
    }
    return found;
}

template std::vector<SegmentSummary> Planner::usedAround(const std::vector<SegmentId>&);
template std::optional<std::vector<SegmentSummary>> Planner::unusedAmong(const std::vector<SegmentId>&);
template std::vector<SegmentDescriptor> Planner::usedAround(const std::vector<SegmentId>&);
template std::optional<std::vector<SegmentDescriptor>> Planner::unusedAmong(const std::vector<SegmentId>&);

const RuleBook* requiredRules(Inquiry& inquiry) { return required(inquiry, inquiry.rules(), "its rules"); }

const DynamicConfig* requiredConfig(Inquiry& inquiry) {
    return required(inquiry, inquiry.config(), "its dynamic config");
}

std::string whenCoordinatorActs(Inquiry& inquiry) {
    if (inquiry.coordinator().isEmpty()) return "once one is leading again";
    const DynamicConfig* config = inquiry.config();
    const std::optional<CoordinatorRuns> runs = inquiry.runs();
    const Millis period = inquiry.runPeriod();
    if (config && config->isPaused) return "once coordination is resumed, and not while it is paused";
    if (runs && !runs->lastStart) return "at its first run, for which it is still waiting";
    return "at its next run, within " + formatAge(std::max(period, kSecond));
}

Millis metadataPollPeriod(Inquiry& inquiry) {
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    return settings ? settings->durationOr("druid.manager.segments.pollDuration", kMinute) : kMinute;
}

void noteForecast(Inquiry& inquiry, const Forecast& outlook, Plan& plan) {
    std::map<std::pair<Name, std::string>, int64_t> numShort;
    for (const Unplaced& each : outlook.shortfalls) {
        if (!each.isAlreadySo()) numShort[{each.tier, each.why}] += each.copies.numSegments - each.numAnyway;
    }
    std::erase_if(numShort, [&](const auto& each) {
        return std::ranges::any_of(plan.consequences,
                                   [&](const Consequence& said) { return said.text.ends_with(each.first.second); });
    });
    for (const auto& [key, count] : numShort)
        plan.warn(fmt::format("{} cannot be placed. {}", countOf(count, "copy"), key.second));
    for (const TierOutlook& tier : outlook.tiers) {
        std::vector<std::string> jobs;
        const auto add = [&](const char* verb, Holding TierWork::* kind) {
            const Holding& copies = tier.work.*kind;
            if (copies.numSegments > 0 && copies != tier.workAnyway.*kind)
                jobs.push_back(
                    fmt::format("{} {} ({})", verb, countOf(copies.numSegments, "copy"), formatBytes(copies.numBytes)));
        };
        add("loads", &TierWork::loads);
        add("moves", &TierWork::moves);
        add("drops", &TierWork::drops);
        if (jobs.empty()) continue;
        plan.note(fmt::format("The tier {} {}, and then holds {} of {}.", tier.tier.str(), listed(jobs),
                              formatBytes(tier.work.end.numBytes), formatBytes(tier.maxBytes)));
    }
    for (const std::string& unknown : outlook.unknowns) inquiry.noteUnknown(unknown);
}

SaveRules rulesLoading(const RuleBook& book, Name dataSource, const Interval& interval,
                       const std::map<Name, int32_t>& copies) {
    Json::Array before;
    for (const Rule& rule : book.of(dataSource)) before.push_back(rule.json);
    Json tiers = Json::Object();
    for (const auto& [tier, count] : copies) tiers.set(tier.str(), count);
    Json::Array after = before;
    after.insert(
        after.begin(),
        Json::Object{{"type", "loadByInterval"}, {"interval", formatInterval(interval)}, {"tieredReplicants", tiers}});
    return {dataSource, after, Json(before)};
}

Interval spanOf(const std::vector<SegmentId>& segments) {
    Interval span = segments.front().interval;
    for (const SegmentId& id : segments)
        span = {std::min(span.start, id.interval.start), std::max(span.end, id.interval.end)};
    return span;
}

std::string describeSegments(const std::vector<SegmentId>& segments) {
    const Name first = segments.front().dataSource;
    return fmt::format("{} ({}{}, {})", countOf(std::ssize(segments), "segment"), first.str(),
                       first == segments.back().dataSource ? "" : " and others", formatRange(spanOf(segments)));
}

}  // namespace henge
