#include "core/query/Query.h"

#include "core/query/TypeNames.h"
#include "core/query/VirtualColumns.h"
#include "core/query/types/BySegment.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

constexpr Millis kDefaultTimeout = 5 * kMinute;

template <class Read>
auto readContext(Read read) {
    auto value = attempt(read);
    if (!value) fail(ErrorCode::kInvalidContext, "In the query's context, {}", value.error().message);
    return std::move(*value);
}

std::string parseDataSource(const Json& json) {
    if (!json.isObject()) return json.asString();
    if (const std::string type = json.optionalText("type").value_or("table"); type != "table") {
        refuseType("datasource type", type, "filter globalTable inline join lookup query restrict union unnest");
    }
    return json.text("name");
}

}  // namespace

QueryContext::QueryContext(const Json& context)
    : json(context.asObject()),
      isFinalized(flagOr("finalize", true)),
      writesTimesAsNumbers(flagOr("serializeDateTimeAsLong", false) ||
                           (!isFinalized && flagOr("serializeDateTimeAsLongInner", false))),
      isBySegment(flagOr("bySegment", false)),
      priority(static_cast<int32_t>(std::clamp<int64_t>(integerOr("priority", 0), INT32_MIN, INT32_MAX))),
      timeout(integerOr("timeout", integerOr("defaultTimeout", kDefaultTimeout))) {
    if (timeout < 0) fail(ErrorCode::kInvalidContext, "In the query's context, \"timeout\" cannot be negative.");
}

bool QueryContext::flagOr(std::string_view key, bool fallback) const {
    return readContext([&] { return json.flagOr(key, fallback); });
}

int64_t QueryContext::integerOr(std::string_view key, int64_t fallback) const {
    return readContext([&] { return json.integerOr(key, fallback); });
}

std::string QueryContext::text(std::string_view key) const {
    return readContext([&] { return json.optionalText(key).value_or(""); });
}

void QueryContext::writeTime(ValueWriter& writer, Millis time, const TimeZone& zone) const {
    writesTimesAsNumbers ? writer.integer(time) : writer.string(formatTime(time, zone.offsetAt(time)));
}

QueryScope::QueryScope(const Json& query)
    : dataSource(parseDataSource(query.required("dataSource"))), context(query["context"]) {
    const Json& type = query["queryType"];
    if ((type == "timeBoundary" || type == "segmentMetadata" || type == "dataSourceMetadata") &&
        !query.has("intervals")) {
        intervals = {kEternity};
        return;
    }
    const Json& spec = query.required("intervals");
    if (spec["type"] == "segments") {
        pieces.emplace();
        for (const Json& piece : spec.list("segments")) {
            intervals.push_back(pieces->emplace_back(SegmentPiece::fromJson(piece)).interval);
        }
    } else {
        const Json& list = spec.isObject() ? spec.required("intervals") : spec;
        for (const Json& text : list.isString() ? Json::Array{list} : list.asArray()) {
            intervals.push_back(parseInterval(text.asString()));
        }
    }
    intervals = condensed(std::move(intervals));
}

std::unique_ptr<Query> Query::parse(const Json& json, QueryDialect dialect) {
    static constexpr NamedParser<std::unique_ptr<Query> (*)(const Json&, QueryDialect)> kParsers[] = {
        {"dataSourceMetadata", parseDataSourceMetadata},
        {"groupBy", parseGroupBy},
        {"scan", parseScan},
        {"search", parseSearchQuery},
        {"segmentMetadata", parseSegmentMetadata},
        {"timeBoundary", parseTimeBoundary},
        {"timeseries", parseTimeseries},
        {"topN", parseTopN},
    };
    if (!json.has("queryType") && json["query"].isString()) {
        fail(ErrorCode::kInvalidInput, "This is a SQL request, but a Historical answers only native queries.");
    }
    const auto parse = parserNamed(kParsers, "query type", json.text("queryType"), "union windowOperator");
    refuseUsedVirtualColumns(json);
    return parse(json, dialect);
}

void Query::run(std::span<const SegmentSlice> slices, const Execution& execution, ValueWriter& writer) const {
    scope_.context.isBySegment ? runBySegment(slices, execution, writer) : runMerged(slices, execution, writer);
}

void Query::runBySegment(std::span<const SegmentSlice> slices, const Execution& execution, ValueWriter& writer) const {
    for (const StartedSlice& each : bySegmentStart(slices, execution, isDescending())) {
        execution.check();
        writeSegmentResults(writer, scope_.context, *each.slice, each.segmentStart,
                            [&] { runMerged({each.slice, 1}, execution, writer); });
    }
}

}  // namespace henge
