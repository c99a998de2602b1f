#include "core/operations/history/Survey.h"

#include "core/diagnosis/CoordinatorCauses.h"
#include "core/diagnosis/Explain.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

using enum Question::Topic;

constexpr Millis kThoroughPeriod = 3 * kSecond;
constexpr Millis kSlowTopicsAge = kMinute;

void askAboutCluster(Inquiry& inquiry) {
    PlacementModel model(inquiry);
    CoordinatorState::of(model);
    inquiry.rules();
    inquiry.config();
}

/// About all of time, since a replay can narrow these.
void askAboutDataSource(Inquiry& inquiry, Name dataSource) {
    for (const Question::Topic topic : {kUnusedSegments, kServedSegments, kStoredSegments})
        inquiry.ask({topic, inquiry.coordinator(), dataSource, kEternity});
    inquiry.ask({kRuleHistory, inquiry.coordinator(), dataSource});
    inquiry.ask({kTasks, inquiry.overlord(), dataSource});
    for (const ServerState& server : inquiry.snapshot().servers) {
        if (server.role == ServerRole::kBroker) inquiry.ask({kRoutes, server.name, dataSource, kEternity});
    }
}

void askAboutSlowTopics(Inquiry& inquiry) {
    inquiry.ask({kAllDataSourceNames, inquiry.coordinator()});
    inquiry.ask({kSupervisors, inquiry.overlord()});
    for (const ServerState& server : inquiry.snapshot().servers) {
        if (server.role == ServerRole::kHistorical) {
            inquiry.ask({kLoadCapabilities, server.name});
            inquiry.ask({kStatus, server.name});
        }
        if (server.role == ServerRole::kHistorical || server.role == ServerRole::kBroker)
            inquiry.ask({kProperties, server.name});
    }
}

}  // namespace

void Survey::poll(const std::stop_token& stop) {
    const auto snapshot = connection_.snapshot();
    if (snapshot->isStandalone || !snapshot->serverList.hasData() || !snapshot->isSettled()) return;
    std::vector<std::pair<Name, bool>> servers;
    servers.reserve(snapshot->servers.size());
    for (const ServerState& server : snapshot->servers) servers.emplace_back(server.name, server.isLeader);

    const bool haveServersChanged = sinceRound_ && servers != servers_;
    const Millis period = depth_ == SurveyDepth::kThorough ? kThoroughPeriod : kBackgroundEvidenceAge;
    const Millis wait = haveServersChanged ? period / 6 : period;
    // Slow answers are the sign of a Coordinator under strain.
    if (sinceRound_ && sinceRound_->elapsedMillis() < std::clamp<double>(4 * roundMillis_, wait, kMinute)) return;
    if (haveServersChanged) visits_.clear();
    servers_ = std::move(servers);
    const Stopwatch stopwatch;
    askRound(*snapshot, wait, stop);
    roundMillis_ = stopwatch.elapsedMillis();
    sinceRound_.emplace();
}

void Survey::askRound(const ClusterSnapshot& snapshot, Millis maxAge, const std::stop_token& stop) {
    // A round that fails only leaves evidence unrecorded, which a replay tells.
    const auto ask = [&](Millis age, const std::function<void(Inquiry&)>& judge) {
        std::ignore = investigate(connection_, age, stop, judge);
    };
    const Millis startedAt = now();
    const auto ageOfRound = [&] { return maxAge + now() - startedAt; };
    ask(maxAge, askAboutCluster);
    if (depth_ == SurveyDepth::kLight && snapshot.segments.size() > kLargestLightCluster) return;

    std::vector<SegmentId> troubled;
    ask(ageOfRound(), [&](Inquiry& inquiry) {
        troubled.clear();
        for (const Finding& finding : examine(inquiry)) {
            if (!finding.examples.empty() && finding.severity <= Finding::Severity::kWarning)
                troubled.push_back(finding.examples.front());
        }
    });
    const std::vector<Name> dataSources = dueDataSources(snapshot, troubled);
    ask(ageOfRound(), [&](Inquiry& inquiry) {
        for (const Name dataSource : dataSources) askAboutDataSource(inquiry, dataSource);
    });
    if (depth_ == SurveyDepth::kLight) return;
    ask(kSlowTopicsAge, askAboutSlowTopics);
    ask(ageOfRound(), [&](Inquiry& inquiry) {
        for (const SegmentId& id : troubled) {
            if (std::ranges::count(dataSources, id.dataSource) > 0) explain(inquiry, {id}, {});
        }
    });
}

std::vector<Name> Survey::dueDataSources(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& troubled) {
    const bool isThorough = depth_ == SurveyDepth::kThorough;
    std::map<Name, Millis> changedAt;
    for (const Activity& activity : *snapshot.activity) {
        if (activity.segment) changedAt[activity.segment->dataSource] = activity.time;
    }
    std::vector<const DataSourceSummary*> due;
    for (const DataSourceSummary& each : snapshot.dataSources) {
        const bool isTroubled = std::ranges::count(troubled, each.name, &SegmentId::dataSource) > 0;
        if (each.segments.numSegments > kLargestDataSource || (!isThorough && !isTroubled)) continue;
        const Visit& visit = visits_[each.name];
        // Brokers hear of a change a little later than Henge may.
        const bool hasChanged = visit.copies != each.copies || changedAt[each.name] > visit.time - kSecond;
        if (hasChanged || (isThorough && isTroubled) || now() - visit.time > kSlowTopicsAge) due.push_back(&each);
    }
    std::ranges::stable_sort(due, {}, [&](const DataSourceSummary* each) { return visits_[each->name].time; });
    due.resize(std::min<size_t>(due.size(), isThorough ? 4 : 1));
    std::vector<Name> names;
    for (const DataSourceSummary* each : due) {
        visits_[each->name] = {now(), each->copies};
        names.push_back(each->name);
    }
    return names;
}

}  // namespace henge
