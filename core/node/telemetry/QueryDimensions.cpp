#include "core/node/telemetry/QueryDimensions.h"

#include <absl/strings/str_join.h>

#include <set>

#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

namespace {

void addTables(const Json& source, std::set<std::string>& tables) {
    if (source.isString()) tables.insert(source.asString());
    if (!source.isObject()) return;
    for (const char* inner : {"name", "base", "left", "right"}) addTables(source[inner], tables);
    addTables(source["query"]["dataSource"], tables);
    if (!source["dataSources"].isArray()) return;
    for (const Json& member : source["dataSources"].asArray()) addTables(member, tables);
}

std::string tablesOf(const Json& query) {
    std::set<std::string> tables;
    addTables(query["dataSource"], tables);
    return tables.size() == 1 ? *tables.begin() : fmt::format("[{}]", absl::StrJoin(tables, ", "));
}

Result<std::vector<Interval>> intervalsIn(const Json& spec) {
    return attempt([&] {
        if (spec.isNull()) return std::vector{kEternity};
        const Json& list = !spec.isObject() ? spec : spec.has("segments") ? spec["segments"] : spec["intervals"];
        std::vector<Interval> intervals;
        const auto add = [&](const Json& entry) {
            intervals.push_back(
                parseInterval((entry.isObject() ? entry["itvl"] : entry).asString()).clippedTo(kEternity));
        };
        list.isArray() ? void(std::ranges::for_each(list.asArray(), add)) : add(list);
        return condensed(std::move(intervals));
    });
}

Json::Array textsOf(const std::vector<Interval>& intervals) {
    Json::Array texts;
    for (const Interval& interval : intervals) texts.emplace_back(formatInterval(interval));
    return texts;
}

std::string durationOf(const std::vector<Interval>& intervals) {
    Millis total = 0;
    for (const Interval& interval : intervals) total += interval.end - interval.start;
    return total % kSecond == 0 ? fmt::format("PT{}S", total / kSecond)
                                : fmt::format("PT{}.{:03}S", total / kSecond, total % kSecond);
}

std::string textOr(const Json& value, std::string_view fallback) {
    return value.isString() || value.isNumber() ? value.asString() : std::string(fallback);
}

/// Whether its state is more than a number or a string.
bool isComplex(const Json& aggregator) {
    const std::string type = textOr(aggregator["type"], "");
    if (type == "filtered") return isComplex(aggregator["aggregator"]);
    for (const char* plain :
         {"count", "Sum", "Min", "Max", "Any", "grouping", "expression", "javascript", "singleValue"}) {
        if (type.ends_with(plain)) return false;
    }
    return true;
}

const Json::Array& listIn(const Json& value) {
    static const Json::Array kNone;
    return value.isArray() ? value.asArray() : kNone;
}

void addThoseOfType(const Json& query, const std::string& type, Json::Object& dimensions) {
    if (type == "timeseries") {
        const std::string limit = textOr(query["limit"], "0");
        dimensions.emplace_back("limit", limit == "0" ? std::to_string(INT32_MAX) : limit);
    } else if (type == "topN") {
        const Json& dimension = query["dimension"];
        dimensions.emplace_back("threshold", textOr(query["threshold"], "0"));
        dimensions.emplace_back("dimension", textOr(dimension, textOr(dimension["dimension"],
                                                                      textOr(dimension["delegate"]["dimension"], ""))));
    } else if (type == "groupBy") {
        dimensions.emplace_back("numDimensions", std::to_string(listIn(query["dimensions"]).size()));
    } else {
        return;
    }
    const Json::Array& aggregators = listIn(query["aggregations"]);
    dimensions.emplace_back("numMetrics", std::to_string(aggregators.size()));
    dimensions.emplace_back("numComplexMetrics", std::to_string(std::ranges::count_if(aggregators, isComplex)));
}

}  // namespace

Json::Object dimensionsOf(const Json& query) {
    const std::string type = textOr(query["queryType"], "");
    const Json& context = query["context"];
    Json::Object dimensions{{"dataSource", tablesOf(query)},
                            {"type", type},
                            {"hasFilters", query.has("filter") ? "true" : "false"},
                            {"id", textOr(context["queryId"], "")},
                            {"context", context.isObject() ? context : Json::Object()}};
    if (const auto intervals = intervalsIn(query["intervals"])) {
        dimensions.emplace_back("interval", textsOf(*intervals));
        dimensions.emplace_back("duration", durationOf(*intervals));
    }
    addThoseOfType(query, type, dimensions);
    return dimensions;
}

Json inLoggedForm(Json query) {
    if (query["dataSource"].isString()) {
        query.set("dataSource", Json::Object{{"type", "table"}, {"name", query["dataSource"]}});
    }
    if (const Json& spec = query["intervals"]; spec.isString() || spec.isArray()) {
        if (const auto intervals = intervalsIn(spec)) {
            query.set("intervals", Json::Object{{"type", "LegacySegmentSpec"}, {"intervals", textsOf(*intervals)}});
        }
    }
    return query;
}

}  // namespace henge
