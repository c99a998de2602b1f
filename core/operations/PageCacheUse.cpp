#include "core/operations/PageCacheUse.h"

#include <absl/strings/str_split.h>
#include <algorithm>
#include "core/base/Units.h"
#include "core/node/HistoricalNode.h"

namespace henge {

namespace {

constexpr size_t kMaxMetricsSummed = 50;

std::shared_ptr<CachedSegment> requiredSegment(EmbeddedConnection& node, const SegmentId& id) {
    auto segment = node.historical().served().find(id);
    if (!segment) fail(ErrorCode::kInvalidInput, "The cache does not hold {}.", id.str());
    return segment;
}

void addTo(Residency& total, const Residency& part) {
    total = {total.numBytes + part.numBytes, total.numResidentBytes + part.numResidentBytes};
}

/// Both tables are sorted, so one walk matches them.
ResidencySurvey carriedOver(const ResidencySurvey& before, std::shared_ptr<const ClusterSnapshot> snapshot) {
    ResidencySurvey survey{.snapshot = std::move(snapshot), .next = before.next, .numOverdue = before.numOverdue};
    const SegmentTable& earlier = before.snapshot->segments;
    if (earlier.chunks() == survey.snapshot->segments.chunks()) {
        survey.bySegment = before.bySegment;
        return survey;
    }
    survey.bySegment.reserve(survey.snapshot->segments.size());
    size_t position = 0;
    for (const auto& chunk : survey.snapshot->segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            while (position < earlier.size() && earlier[position].id < row.id) ++position;
            const bool isKnown = position < earlier.size() && earlier[position].id == row.id;
            survey.bySegment.push_back(isKnown ? before.bySegment[position] : std::nullopt);
            if (!isKnown) survey.numOverdue = survey.snapshot->segments.size();
        }
    }
    return survey;
}

size_t firstPositionFrom(const SegmentTable& table, const SegmentId& id) {
    size_t start = 0;
    for (const auto& chunk : table.chunks()) {
        if (id <= chunk->back().id)
            return start + (std::ranges::lower_bound(*chunk, id, {}, &SegmentRow::id) - chunk->begin());
        start += chunk->size();
    }
    return start;
}

/// Druid writes these lists as one text with commas.
std::vector<std::string> namesIn(const Json& list) {
    std::vector<std::string> names;
    if (list.isArray()) std::ranges::transform(list.asArray(), std::back_inserter(names), &Json::asString);
    if (list.isString()) names = absl::StrSplit(list.asString(), ',', absl::SkipEmpty());
    return names;
}

/// From the most thorough to the simplest. Opening the segment to learn its columns' types would bring it into RAM.
std::vector<Json> timingQueriesOf(const SegmentDescriptor& segment) {
    const SegmentId& id = segment.id();
    const Json record = segment.json();
    const Json count = Json::Object{{"type", "count"}, {"name", "rows"}};
    Json::Array sums{count};
    for (const std::string& metric : namesIn(record["metrics"])) {
        if (sums.size() > kMaxMetricsSummed) break;
        sums.emplace_back(
            Json::Object{{"type", "doubleSum"}, {"name", fmt::format("sum{}", sums.size())}, {"fieldName", metric}});
    }
    const SegmentPiece whole{id.interval, id.version.str(), id.partition};
    Json series =
        Json::Object{{"queryType", "timeseries"},
                     {"dataSource", id.dataSource.str()},
                     {"intervals", Json::Object{{"type", "segments"}, {"segments", Json::Array{whole.toJson()}}}},
                     {"granularity", "all"}};
    std::vector<Json> queries;
    if (const std::vector<std::string> dimensions = namesIn(record["dimensions"]); !dimensions.empty()) {
        Json top = series;
        top.set("queryType", "topN").set("metric", "rows").set("threshold", 10);
        top.set("dimension", Json::Object{{"type", "default"}, {"dimension", dimensions[0]}, {"outputName", "value"}});
        queries.push_back(top.set("aggregations", sums));
        queries.push_back(top.set("aggregations", Json::Array{count}));
    }
    queries.push_back(series.set("aggregations", sums));
    queries.push_back(series.set("aggregations", Json::Array{count}));
    return queries;
}

}  // namespace

ResidencySurvey continueSurvey(EmbeddedConnection& node, const ResidencySurvey& before,
                               std::span<const SegmentId> watched, double maxMillis) {
    ResidencySurvey survey = carriedOver(before, node.snapshot());
    const SegmentTable& table = survey.snapshot->segments;
    const auto measure = [&](size_t position) {
        const Result<Residency> measured = measureSegment(node, table[position].id);
        survey.bySegment[position] = measured ? std::optional(*measured) : std::nullopt;
    };
    for (const SegmentId& id : watched) {
        if (table.find(id)) measure(firstPositionFrom(table, id));
    }
    const Stopwatch spent;
    size_t numVisited = 0;
    for (; numVisited < table.size() && spent.elapsedMillis() < maxMillis; ++numVisited) {
        survey.next %= table.size();
        measure(survey.next++);
    }
    survey.numOverdue = std::max(std::min(survey.numOverdue, table.size()), numVisited) - numVisited;
    for (const std::optional<Residency>& each : survey.bySegment) {
        if (!each) continue;
        addTo(survey.total, *each);
        ++survey.numMeasured;
    }
    return survey;
}

Result<Residency> measureSegment(EmbeddedConnection& node, const SegmentId& id) {
    return attempt([&] { return residencyOf(*requiredSegment(node, id)); });
}

Result<std::vector<ColumnResidency>> measureColumns(EmbeddedConnection& node, const SegmentId& id) {
    return attempt([&] { return residencyByColumn(*requiredSegment(node, id)); });
}

Result<PageCacheOutcome> changePageCache(EmbeddedConnection& node, PageCacheChange change,
                                         std::span<const SegmentId> ids, const std::stop_token& stop,
                                         const std::function<void(int64_t)>& progress) {
    return attempt([&] {
        const bool isWarm = change == PageCacheChange::kWarm;
        PageCacheOutcome outcome;
        std::vector<std::shared_ptr<CachedSegment>> changed;
        for (const SegmentId& id : ids) {
            if (stop.stop_requested()) break;
            auto segment = node.historical().served().find(id);
            if (!segment) continue;
            isWarm ? warmPages(*segment) : evictPages(*segment);
            changed.push_back(std::move(segment));
            progress(++outcome.numSegments);
        }
        // Only at the end, since warming more than fits pushes the first ones out again.
        for (const auto& segment : changed) addTo(outcome.residency, residencyOf(*segment));
        outcome.text = fmt::format(
            "{} {}: {} of {} in RAM.", isWarm ? "Warmed" : "Evicted", countOf(outcome.numSegments, "segment"),
            formatBytes(outcome.residency.numResidentBytes), formatBytes(outcome.residency.numBytes));
        if (!isWarm && outcome.residency.numResidentBytes > 0)
            outcome.text += " The kernel keeps what is in use, or on a file system in RAM.";
        return outcome;
    });
}

Result<TimedQuery> timeSegment(EmbeddedConnection& node, const SegmentId& id, const std::stop_token& stop) {
    return attempt([&] {
        const auto segment = requiredSegment(node, id);
        Result<NodeAnswer> answer;
        for (const Json& query : timingQueriesOf(segment->descriptor())) {
            const Residency residency = residencyOf(*segment);
            const Millis startedAt = now();
            const Stopwatch stopwatch;
            answer =
                node.historical().queries().query(query, QueryDialect::kConsole, [&] { return stop.stop_requested(); });
            if (answer) return TimedQuery{id, startedAt, residency, stopwatch.elapsedMillis(), answer->reads};
            if (answer.error().code != ErrorCode::kUnsupported) break;
        }
        throw Failure(answer.error());
    });
}

}  // namespace henge
