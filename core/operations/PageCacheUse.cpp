#include "core/operations/PageCacheUse.h"

#include <absl/strings/str_split.h>
#include <algorithm>
#include "core/base/Units.h"
#include "core/node/HistoricalNode.h"
#include "core/segment/SegmentReader.h"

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

/// What a timing reads.
struct TimedColumns {
    std::vector<std::string> dimensions;
    std::vector<std::string> metrics;
};

/// Opens the segment, and so brings some of it into RAM.
TimedColumns readableColumnsOf(CachedSegment& segment) {
    const auto reader = segment.open();
    TimedColumns columns{reader->dimensions(), reader->metrics()};
    const auto isOtherThan = [&](const std::string& name, std::initializer_list<std::string_view> types) {
        return std::ranges::count(types, reader->declaredTypeOf(name).value_or("")) == 0 ||
               !attempt([&] { reader->column(name); });
    };
    std::erase_if(columns.dimensions, [&](const std::string& name) { return isOtherThan(name, {"STRING", "LONG"}); });
    std::erase_if(columns.metrics,
                  [&](const std::string& name) { return isOtherThan(name, {"LONG", "FLOAT", "DOUBLE"}); });
    return columns;
}

Json timingQueryOf(const SegmentId& id, const TimedColumns& columns) {
    Json::Array sums{Json::Object{{"type", "count"}, {"name", "rows"}}};
    for (const std::string& metric : columns.metrics) {
        if (sums.size() > kMaxMetricsSummed) break;
        sums.emplace_back(
            Json::Object{{"type", "doubleSum"}, {"name", fmt::format("sum{}", sums.size())}, {"fieldName", metric}});
    }
    const SegmentPiece whole{id.interval, id.version.str(), id.partition};
    Json query =
        Json::Object{{"queryType", "timeseries"},
                     {"dataSource", id.dataSource.str()},
                     {"intervals", Json::Object{{"type", "segments"}, {"segments", Json::Array{whole.toJson()}}}},
                     {"granularity", "all"},
                     {"aggregations", std::move(sums)}};
    if (columns.dimensions.empty()) return query;
    const Json dimension =
        Json::Object{{"type", "default"}, {"dimension", columns.dimensions[0]}, {"outputName", "value"}};
    return query.set("queryType", "topN").set("dimension", dimension).set("metric", "rows").set("threshold", 10);
}

Result<TimedQuery> timeQuery(HistoricalNode& node, const CachedSegment& segment, const TimedColumns& columns,
                             const std::stop_token& stop) {
    const SegmentId& id = segment.descriptor().id();
    const Json query = timingQueryOf(id, columns);
    const Residency residency = residencyOf(segment);
    const Millis startedAt = now();
    const Stopwatch stopwatch;
    return node.queries()
        .query(query, QueryDialect::kConsole, [&] { return stop.stop_requested(); })
        .map([&](const NodeAnswer& answer) {
            return TimedQuery{id, startedAt, residency, stopwatch.elapsedMillis(), answer.reads};
        });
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
        const bool isCold = residencyOf(*segment).numResidentBytes == 0;
        // The descriptor names the columns without touching the files, but it does not give their types.
        const Json record = segment->descriptor().json();
        const TimedColumns named{namesIn(record["dimensions"]), namesIn(record["metrics"])};
        if (!named.dimensions.empty() || !named.metrics.empty()) {
            const Result<TimedQuery> timing = timeQuery(node.historical(), *segment, named, stop);
            if (timing || timing.error().code != ErrorCode::kUnsupported) return orThrow(timing);
        }
        const TimedColumns readable = segment->descriptor().summary().isTombstone ? named : readableColumnsOf(*segment);
        if (isCold) evictPages(*segment);
        return orThrow(timeQuery(node.historical(), *segment, readable, stop));
    });
}

}  // namespace henge
