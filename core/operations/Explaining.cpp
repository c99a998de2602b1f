#include <algorithm>
#include <thread>
#include "core/base/Text.h"
#include "core/diagnosis/Explain.h"
#include "core/operations/Investigation.h"
#include "core/operations/LoadProbe.h"

namespace henge {

namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxIdBytes = 4096;
/// A Historical takes about 3 s to give up on a bad archive, and may be told again at once, so this spans two attempts.
constexpr Millis kLongestWatch = 7 * kSecond;
/// For Brokers and the Coordinator to hear of a load.
constexpr auto kAnnouncementDelay = 1s;

std::vector<Explanation*> partsOf(Explanation& explanation) { return {&explanation}; }

std::vector<Explanation*> partsOf(RangeExplanation& range) {
    std::vector<Explanation*> parts;
    parts.reserve(range.groups.size());
    for (SegmentGroup& group : range.groups) parts.push_back(&group.example);
    return parts;
}

/// One look cannot tell a failing load that was caught in the queue from a slow one. A probe can, but only in its turn.
bool needsWatching(const ClusterSnapshot& snapshot, const std::vector<Explanation*>& parts, Probe probe) {
    if (snapshot.isStandalone || parts.size() != 1 || parts.front()->causes.empty()) return false;
    const Explanation& explanation = *parts.front();
    const CauseKind root = explanation.causes.front().kind;
    if (probe == Probe::kRepeatOrder) return root == CauseKind::kWaitingInQueue && explanation.probeTargets.empty();
    const auto entry = std::ranges::find(*snapshot.queue, explanation.segment.str(), &QueueEntry::subject);
    const bool wasWatched = entry != snapshot.queue->end() && now() - entry->firstSeenAt > kLongestWatch;
    return root == CauseKind::kLoadInProgress && !wasWatched;
}

template <class Judge>
auto explainWith(Connection& connection, Probe probe, const std::stop_token& stop, Judge judge) {
    if (probe != Probe::kNone && connection.pastMoment())
        fail(ErrorCode::kNotAllowed, "A probe sends a real load order, so it needs the live cluster, not a recording.");
    ProbeOutcomes outcomes;
    std::invoke_result_t<Judge, Inquiry&, const ProbeOutcomes&> result;
    const auto look = [&](Millis maxAge) {
        orThrow(investigate(connection, maxAge, stop, [&](Inquiry& inquiry) { result = judge(inquiry, outcomes); }));
    };
    const Stopwatch stopwatch;
    const auto sinceStart = [&] { return static_cast<Millis>(stopwatch.elapsedMillis()) + 1; };
    auto queue = connection.snapshot()->queue;
    look(0);
    const auto isUnsettled = [&] { return needsWatching(*connection.snapshot(), partsOf(result), probe); };
    while (!connection.pastMoment() && isUnsettled() && sinceStart() < kLongestWatch && !stop.stop_requested()) {
        std::this_thread::sleep_for(20ms);
        const auto latest = connection.snapshot()->queue;
        if (std::exchange(queue, latest) == latest) continue;
        look(sinceStart());
        // It may have left the queue because it is served now, which only new evidence shows.
        if (!isUnsettled()) look(0);
    }
    if (probe == Probe::kNone) return result;

    ProbeTargets targets;
    for (const Explanation* part : partsOf(result)) {
        for (const Name server : part->probeTargets) targets.emplace_back(part->segment, server);
    }
    if (targets.empty()) return result;
    outcomes = probeLoads(connection, targets, stop);
    const bool hasLoaded = std::ranges::any_of(
        outcomes, [](const auto& each) { return each.second.kind == ProbeOutcome::Kind::kSucceeded; });
    if (hasLoaded) {
        std::this_thread::sleep_for(kAnnouncementDelay);
        connection.evidence().clear();
    }
    look(sinceStart());
    for (Explanation* part : partsOf(result)) {
        for (const auto& [target, outcome] : outcomes) {
            if (target.first == part->segment && outcome.kind != ProbeOutcome::Kind::kNotSent)
                part->probed.push_back(target.second);
        }
    }
    return result;
}

/// Without what clings to an id that is copied from a log or from JSON.
std::vector<SegmentId> readingsOfTypedId(std::string_view text) {
    if (text.size() > kMaxIdBytes) fail(ErrorCode::kInvalidInput, "A segment id has at most {} bytes.", kMaxIdBytes);
    std::string_view id = trimmed(text);
    if (id.ends_with(',')) id.remove_suffix(1);
    for (const std::string_view pair : {"\"\"", "''", "[]"}) {
        if (id.size() > 2 && id.front() == pair[0] && id.back() == pair[1]) id = id.substr(1, id.size() - 2);
    }
    std::vector<SegmentId> readings = readingsOfSegmentId(id);
    if (readings.empty()) {
        fail(ErrorCode::kInvalidInput,
             "\"{}\" is not a segment id, which reads like "
             "sales_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_VERSION.",
             shortened(id, 200));
    }
    return readings;
}

}  // namespace

Result<Explanation> explainSegment(Connection& connection, std::string_view id, Probe probe,
                                   const std::stop_token& stop) {
    return attempt([&] {
        const std::vector<SegmentId> readings = readingsOfTypedId(id);
        return explainWith(connection, probe, stop, [&](Inquiry& inquiry, const ProbeOutcomes& outcomes) {
            return explain(inquiry, readings, outcomes);
        });
    });
}

Result<RangeExplanation> explainRange(Connection& connection, Name dataSource, const Interval& interval, Probe probe,
                                      const std::stop_token& stop) {
    return attempt([&] {
        if (dataSource.isEmpty()) fail(ErrorCode::kInvalidInput, "Name a datasource.");
        return explainWith(connection, probe, stop, [&](Inquiry& inquiry, const ProbeOutcomes& outcomes) {
            return explain(inquiry, dataSource, interval.clippedTo(kEternity), outcomes);
        });
    });
}

Result<std::vector<Finding>> consultDoctor(Connection& connection, std::optional<Name> onlyDataSource, Millis maxAge,
                                           const std::stop_token& stop) {
    std::vector<Finding> findings;
    return investigate(connection, maxAge, stop, [&](Inquiry& inquiry) { findings = examine(inquiry, onlyDataSource); })
        .map([&] { return std::move(findings); });
}

Result<std::vector<Finding>> watchAndConsultDoctor(Connection& connection, std::optional<Name> onlyDataSource,
                                                   const std::stop_token& stop) {
    const auto isUnderWay = [](const Finding& finding) { return finding.cause.kind == CauseKind::kLoadInProgress; };
    auto findings = consultDoctor(connection, onlyDataSource, 0, stop);
    for (const Stopwatch stopwatch; !connection.pastMoment() && findings &&
                                    std::ranges::any_of(*findings, isUnderWay) &&
                                    stopwatch.elapsedMillis() < kLongestWatch;) {
        std::this_thread::sleep_for(1s);
        findings = consultDoctor(connection, onlyDataSource, kBackgroundEvidenceAge, stop);
    }
    return findings;
}

}  // namespace henge
