#include "core/node/query/QueryService.h"

#include <random>
#include <unordered_map>

#include "core/node/NodeSettings.h"
#include "core/node/ServedSegments.h"
#include "core/node/telemetry/Telemetry.h"

namespace henge {

namespace {

/// A random UUID, as Druid's are.
std::string newQueryId() {
    static std::mutex mutex;
    static std::mt19937_64 random(uint64_t{std::random_device()()} << 32 | std::random_device()());
    const std::scoped_lock lock(mutex);
    const uint64_t high = random();
    const uint64_t low = random();
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xFFFF, high & 0xFFF,
                       0x8000 | low >> 50, low & 0xFFFFFFFFFFFF);
}

}  // namespace

/// Adds up, from any thread, how long a query waited for each segment and worked on it, and notes its stages.
class QueryService::SegmentClock {
public:
    void add(const SegmentSlice& slice, double millis) {
        const double start = stopwatch_.elapsedMillis() - millis;
        const std::scoped_lock lock(mutex_);
        const auto [position, isNew] = positions_.try_emplace(slice.segmentId, timings_.size());
        if (isNew) timings_.push_back({slice.segmentId, start});
        SegmentTiming& timing = timings_[position->second];
        timing.waitMillis = std::min(timing.waitMillis, start);
        timing.millis += millis;
        lastWorkEnd_ = std::max(lastWorkEnd_, start + millis);
    }

    void endStage(const char* name) { endStageAt(name, stopwatch_.elapsedMillis()); }
    /// All that follows the last work on a segment is the merge.
    void endScanAndMerge() {
        endStageAt("Scan the segments", std::max(lastWorkEnd_, stageStart_));
        endStage("Merge and write");
    }

    QueryProfile take() { return {std::move(stages_), std::move(timings_)}; }

private:
    void endStageAt(const char* name, double end) { stages_.push_back({name, end - std::exchange(stageStart_, end)}); }

    const Stopwatch stopwatch_;
    std::mutex mutex_;
    std::unordered_map<std::string, size_t> positions_;
    std::vector<SegmentTiming> timings_;
    double lastWorkEnd_ = 0;
    std::vector<QueryProfile::Stage> stages_;
    double stageStart_ = 0;
};

QueryService::QueryService(const NodeSettings& settings, const ServedSegments& served, Telemetry& telemetry)
    : settings_(settings.properties),
      served_(served),
      telemetry_(telemetry),
      running_(settings_.capacity),
      pool_(settings.numQueryThreads) {}

Result<NodeAnswer> QueryService::query(const Json& json, QueryDialect dialect,
                                       const std::function<bool()>& isCancelled) {
    return answer(json, {.dialect = dialect, .isCancelled = isCancelled}).answer;
}

QueryOutcome QueryService::answer(Result<Json> request, const QueryCall& call) {
    const Millis startedAt = now();
    const Stopwatch stopwatch;
    const bool isReported = telemetry_.isWanted();
    const bool isConsole = call.dialect == QueryDialect::kConsole;
    SegmentClock clock;
    WorkMeter meter;
    QueryOutcome outcome{newQueryId()};
    outcome.answer = attempt([&] {
        if (!request) throw Failure(request.error());
        const WorkMeter::Shift shift(&meter);
        prepare(*request, outcome.queryId);
        return run(*request, outcome.queryId, call, isReported || isConsole ? &clock : nullptr);
    });
    QueryProfile profile = clock.take();
    if (outcome.answer) outcome.answer->reads = meter.reads();
    if (outcome.answer && isConsole) outcome.answer->profile = profile;
    if (isReported) {
        telemetry_.report({.query = std::move(request).value_or(Json()),
                           .remoteAddress = call.remoteAddress,
                           .startedAt = startedAt,
                           .millis = stopwatch.elapsedMillis(),
                           .cpuMicros = meter.cpuMicros(),
                           .numBytes = outcome.answer ? std::ssize(outcome.answer->json) : -1,
                           .segments = std::move(profile.segments),
                           .reads = meter.reads(),
                           .failure = outcome.answer ? std::nullopt : std::optional(outcome.answer.error())});
    }
    return outcome;
}

void QueryService::prepare(Json& query, std::string& queryId) const {
    if (!query.isObject()) fail(ErrorCode::kInvalidInput, "A query must be a JSON object.");
    Json context = query["context"].asObject();
    if (const Json& own = context["queryId"]; own.isObject() || own.isArray()) {
        fail(ErrorCode::kInvalidContext, "In the query's context, \"queryId\" must be text.");
    }
    if (std::string own = context.optionalText("queryId").value_or(""); !own.empty()) queryId = std::move(own);
    query.set("context", std::move(context.set("queryId", queryId)));
    settings_.applyDefaults(query);
}

NodeAnswer QueryService::run(const Json& json, const std::string& queryId, const QueryCall& call, SegmentClock* clock) {
    const std::unique_ptr<Query> query = Query::parse(json, call.dialect);
    const QueryScope& scope = query->scope();
    RunOptions options{call.format, settings_.timeoutOf(scope.context)};
    if (clock) options.onSliceWork = [clock](const SegmentSlice& slice, double millis) { clock->add(slice, millis); };
    if (clock) clock->endStage("Parse");
    const RunningQueries::Seat seat(running_, queryId, scope.context);

    const bool isConsole = call.dialect == QueryDialect::kConsole;
    ResolvedSegments resolved =
        served_.resolve(scope, isConsole ? IncompleteVersions::kShownInGaps : IncompleteVersions::kHidden);
    if (!resolved.isDataSourceKnown && isConsole) {
        fail(ErrorCode::kInvalidInput, "No segment of the datasource \"{}\" is loaded.", scope.dataSource);
    }
    if (call.onMissing && !resolved.missing.empty()) call.onMissing(resolved.missing);
    const auto isCancelled = [&] { return seat.isCancelled() || call.isCancelled(); };
    if (clock) clock->endStage("Find the segments");
    std::string answer = resolved.isDataSourceKnown ? answerQuery(*query, resolved.slices, pool_, isCancelled, options)
                                                    : encoded(Json::Array(), call.format);
    if (clock) clock->endScanAndMerge();
    return {std::move(answer), std::move(resolved.missing)};
}

}  // namespace henge
