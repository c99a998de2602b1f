#include <algorithm>
#include <thread>
#include "core/base/Units.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/actions/Execution.h"
#include "core/operations/actions/SameRules.h"

namespace henge {

namespace {

using State = ActionOutcome::State;

constexpr int kMaxReads = 4;

/// After a success the state gets a few seconds to show, since a newer Coordinator answers from a cache.
void readUntil(const Result<>& sent, const std::function<bool()>& isSo) {
    for (int count = 1; !isSo() && sent && count < kMaxReads; ++count)
        std::this_thread::sleep_for(std::chrono::milliseconds(200 * count * count));
}

ActionOutcome failure(const Result<>& sent) {
    // Such a request may yet take effect.
    if (!sent && (sent.error().code == ErrorCode::kTimeout || sent.error().code == ErrorCode::kCancelled))
        throw Failure(sent.error());
    return {State::kFailed,
            sent ? "Druid accepted the request, but changed nothing." : "Nothing changed. " + sent.error().message};
}

DynamicConfig readConfig(const Planner& planner) {
    DynamicConfig config;
    planner.judge([&](Inquiry& inquiry, Plan&) {
        if (const DynamicConfig* read = requiredConfig(inquiry)) config = *read;
    });
    return config;
}

void expectNewUsedSegments(const Planner& planner) {
    auto* cluster = dynamic_cast<ClusterConnection*>(&planner.connection);
    Millis delay = 0;
    std::ignore =
        attempt([&] { planner.judge([&](Inquiry& inquiry, Plan&) { delay = metadataPollPeriod(inquiry); }); });
    if (cluster) cluster->rereadUsedSegmentsAfter(delay + 2 * kSecond);
}

DruidOrders::Leaders leadersOf(const Planner& planner) {
    return {planner.coordinatorUrl(), planner.leaderUrl(ServerRole::kOverlord)};
}

ActionOutcome markBlindly(Executor& executor, const MarkSegments& change) {
    Planner& planner = executor.planner;
    const auto readUsed = [&] {
        return planner.records.used(planner.coordinatorUrl(), change.dataSource, {*change.interval});
    };
    const std::vector<SegmentSummary> before = readUsed();
    const Result<> sent = executor.orders.markUsedWithin(leadersOf(planner), change.dataSource, *change.interval);
    MarkSegments done{change.dataSource, true};
    for (const SegmentSummary& segment : readUsed()) {
        if (change.interval->contains(segment.id.interval) && !findRecord(before, segment.id))
            done.segments.push_back(segment.id);
    }
    if (done.segments.empty()) return failure(sent);
    expectNewUsedSegments(planner);
    return {State::kDone, fmt::format("The metadata store now lists {} as used.", describeSegments(done.segments)),
            done};
}

}  // namespace

ActionOutcome execute(Executor& executor, const MarkSegments& change) {
    if (change.interval) return markBlindly(executor, change);
    Planner& planner = executor.planner;
    const Result<> sent = executor.orders.mark(leadersOf(planner), change.dataSource, change.isUsed, change.segments);
    MarkSegments done{change.dataSource, change.isUsed};
    readUntil(sent, [&] {
        const std::vector<SegmentSummary> used = planner.usedAround(change.segments);
        done.segments.clear();
        std::ranges::copy_if(change.segments, std::back_inserter(done.segments),
                             [&](const SegmentId& id) { return (findRecord(used, id) != nullptr) == change.isUsed; });
        return done == change;
    });
    if (done.segments.empty()) return failure(sent);
    expectNewUsedSegments(planner);
    const std::string text = fmt::format("The metadata store now lists {} as {}.", describeSegments(done.segments),
                                         change.isUsed ? "used" : "unused");
    if (done == change) return {State::kDone, text, done};
    return {State::kPartlyDone,
            fmt::format("{} Druid left {} unchanged. {}", text,
                        countOf(std::ssize(change.segments) - std::ssize(done.segments), "segment"),
                        sent ? "" : sent.error().message),
            done};
}

ActionOutcome execute(Executor& executor, const RuleChange& change) {
    Planner& planner = executor.planner;
    const SaveRules& save = change.save;
    const bool isSame = areSameRules(save.rules, *save.basedOn);
    const Result<> sent =
        isSame ? Result<>() : executor.orders.saveRules(planner.coordinatorUrl(), save.dataSource, save.rules);
    Json::Array stored;
    readUntil(sent, [&] {
        planner.judge([&](Inquiry& inquiry, Plan&) {
            const RuleBook* book = requiredRules(inquiry);
            stored.clear();
            if (book) std::ranges::transform(book->of(save.dataSource), std::back_inserter(stored), &Rule::json);
        });
        return isSame || !areSameRules(stored, *save.basedOn);
    });
    if (!isSame && areSameRules(stored, *save.basedOn)) return failure(sent);
    if (!areRulesStoredAs(save.rules, stored))
        return {State::kUnknown,
                "The Coordinator now has other rules than either the old or the new; someone may have saved at the "
                "same moment."};

    ActionOutcome outcome{State::kDone, "The Coordinator has the new rules, as read back."};
    RuleChange done{{save.dataSource, stored, save.basedOn}, change.dropped};
    for (auto first = change.restored.begin(); first != change.restored.end();) {
        const auto last = std::ranges::upper_bound(change.restored, first->dataSource, {}, &SegmentId::dataSource);
        const ActionOutcome marked = execute(executor, MarkSegments{first->dataSource, true, {first, last}});
        if (marked.state != State::kDone) outcome.state = State::kPartlyDone;
        if (marked.changed) std::ranges::copy(segmentsOf(*marked.changed), std::back_inserter(done.restored));
        outcome.text += " " + marked.text;
        first = last;
    }
    outcome.changed = std::move(done);
    return outcome;
}

ActionOutcome execute(Executor& executor, const DrainServers& change) {
    // Druid replaces the whole list, and cannot compare first, so it is read at the last moment.
    std::set<Name> list = readConfig(executor.planner).decommissioning;
    for (const Name server : change.servers) change.isCancel ? void(list.erase(server)) : void(list.insert(server));
    Json::Array names;
    for (const Name server : list) names.emplace_back(server.str());
    const Result<> sent =
        executor.orders.changeConfig(executor.planner.coordinatorUrl(), Json::Object{{"decommissioningNodes", names}});

    DrainServers done{.isCancel = change.isCancel};
    readUntil(sent, [&] {
        list = readConfig(executor.planner).decommissioning;
        done.servers.clear();
        std::ranges::copy_if(change.servers, std::back_inserter(done.servers),
                             [&](Name server) { return list.contains(server) != change.isCancel; });
        return done == change;
    });
    if (done.servers.empty()) return failure(sent);
    if (done != change)
        return {State::kPartlyDone,
                "Only some of the servers changed; someone may have saved the list at the same moment.", done};
    return {State::kDone,
            change.isCancel ? "The drain is cancelled, as read back."
                            : "The drain has begun. Do not terminate a server until it is called safe.",
            done};
}

ActionOutcome execute(Executor& executor, const PauseCoordination& change) {
    const Result<> sent = executor.orders.changeConfig(executor.planner.coordinatorUrl(),
                                                       Json::Object{{"pauseCoordination", change.isPaused}});
    bool isSo = false;
    readUntil(sent, [&] { return isSo = readConfig(executor.planner).isPaused == change.isPaused; });
    if (!isSo) return failure(sent);
    return {State::kDone,
            change.isPaused ? "Coordination is paused, as read back." : "Coordination runs again, as read back.",
            change};
}

}  // namespace henge
