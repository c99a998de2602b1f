#include "ui/query/StarterQueries.h"
#include <absl/strings/str_replace.h>

namespace henge {

namespace {

std::string quote(const std::string& text) { return Json(text).dump(); }

std::string briefIso(Millis time) {
    std::string text = formatTime(time);
    return time % kDay == 0 ? text.substr(0, text.find('T')) : text;
}

/// Some hundreds of buckets at most.
std::string_view granularityFor(const Interval& span) {
    const Millis length = span.end - span.start;
    for (const auto& [longest, name] :
         {std::pair{6 * kHour, "minute"}, {31 * kDay, "hour"}, {731 * kDay, "day"}, {20'000 * kDay, "month"}}) {
        if (length <= longest) return name;
    }
    return "all";
}

/// Quoted. An output may not share its name with a dimension.
std::string unusedName(std::string name, const std::vector<ColumnSummary>& columns) {
    while (std::ranges::count(columns, name, &ColumnSummary::name) > 0) name += '_';
    return quote(name);
}

std::string aggregationsOf(const std::vector<ColumnSummary>& columns) {
    std::string text = fmt::format(R"(    {{"type": "count", "name": {}}})", unusedName("rows", columns));
    // Druid lists metrics after dimensions, and the sum of a dimension means little.
    for (auto column = columns.rbegin(); column != columns.rend(); ++column) {
        if (!column->isReadable || (column->type != "LONG" && column->type != "DOUBLE" && column->type != "FLOAT"))
            continue;
        return text +
               fmt::format(",\n    {{\n      \"type\": \"{}\",\n      \"name\": {},\n      \"fieldName\": {}\n    }}",
                           column->type == "LONG" ? "longSum" : "doubleSum",
                           unusedName("total_" + column->name, columns), quote(column->name));
    }
    return text;
}

std::string sqlName(const std::string& name) { return '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"'; }

std::string starterSql(const DataSourceSummary& dataSource, const std::vector<ColumnSummary>& columns) {
    const auto dimension = std::ranges::find(columns, "STRING", &ColumnSummary::type);
    std::string text =
        fmt::format("SELECT\n  {},\n  COUNT(*) AS {}\nFROM {}\n",
                    dimension == columns.end() ? "TIME_FLOOR(__time, 'P1D') AS \"day\"" : sqlName(dimension->name),
                    unusedName("rows", columns), sqlName(dataSource.name.str()));
    if (granularityFor(dataSource.span) != "all") {
        text += fmt::format("WHERE TIME_IN_INTERVAL(__time,\n  '{}/{}')\n", briefIso(dataSource.span.start),
                            briefIso(dataSource.span.end));
    }
    return text + "GROUP BY 1\nORDER BY 2 DESC\nLIMIT 100\n";
}

}  // namespace

std::string starterQuery(std::string_view type, const DataSourceSummary& dataSource,
                         const std::vector<ColumnSummary>& columns) {
    if (type == "SQL") return starterSql(dataSource, columns);
    std::vector<std::string> dimensions;
    std::string readable = quote("__time");
    for (const ColumnSummary& column : columns) {
        if (!column.isReadable) continue;
        readable += ", " + quote(column.name);
        if (column.type == "STRING") dimensions.push_back(quote(column.name));
    }
    if (dimensions.empty()) {
        const auto first = std::ranges::find(columns, true, &ColumnSummary::isReadable);
        dimensions.push_back(first != columns.end()
                                 ? quote(first->name)
                                 : R"({"type": "default", "dimension": "__time", "outputName": "time"})");
    }
    const std::string countName = unusedName("rows", columns);

    std::string text =
        fmt::format("{{\n  \"queryType\": \"{}\",\n  \"dataSource\": {},\n  \"intervals\": [\"{}/{}\"]", type,
                    quote(dataSource.name.str()), briefIso(dataSource.span.start), briefIso(dataSource.span.end));
    const auto add = [&](std::string_view key, const std::string& value) {
        text += fmt::format(",\n  \"{}\": {}", key, value);
    };
    if (type == "scan") {
        if (!std::ranges::all_of(columns, &ColumnSummary::isReadable)) add("columns", '[' + readable + ']');
        add("limit", "100");
        return text + "\n}\n";
    }
    add("granularity", fmt::format("\"{}\"", type == "timeseries" ? granularityFor(dataSource.span) : "all"));
    if (type == "topN") {
        add("dimension", dimensions.front());
        add("metric", countName);
        add("threshold", "10");
    } else if (type == "groupBy") {
        add("dimensions", '[' + dimensions.front() + (dimensions.size() > 1 ? ", " + dimensions[1] : "") + ']');
        add("limitSpec",
            fmt::format(
                "{{\n    \"type\": \"default\",\n    \"limit\": 100,\n    \"columns\": [{{\n      \"dimension\": {},\n "
                "     \"direction\": \"descending\",\n      \"dimensionOrder\": \"numeric\"\n    }}]\n  }}",
                countName));
    }
    add("aggregations", "[\n" + aggregationsOf(columns) + "\n  ]");
    return text + "\n}\n";
}

}  // namespace henge
