#include "core/operations/ResultTable.h"

#include <unordered_map>

#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/base/Time.h"
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

namespace {

std::string outputName(const Json& spec) {
    if (spec.isString()) return spec.asString();
    for (const char* key : {"outputName", "name"}) {
        // A lookup dimension's "name" is the lookup's, but it always has an "outputName".
        if (spec[key].isString()) return spec.text(key);
    }
    for (const char* key : {"delegate", "aggregator", "dimension"}) {
        if (spec.has(key)) return outputName(spec[key]);
    }
    return {};
}

bool isOverAllTime(const Json& granularity) {
    const Json& name = granularity.isObject() ? granularity["type"] : granularity;
    return name.isNull() || (name.isString() && asciiLower(name.asString()) == "all");
}

class Tabulator {
public:
    explicit Tabulator(const Json& query) {
        const Json& type = query["queryType"];
        isScan_ = type == "scan";
        isGroupBy_ = type == "groupBy";
        const bool isGrouped = isGroupBy_ || type == "topN";
        if (type == "timeseries" || ((isGrouped || type == "search") && !isOverAllTime(query["granularity"]))) {
            table_.timeColumn = 0;
            table_.columns.emplace_back("timestamp");
        }
        if (type == "topN") columnOf(outputName(query["dimension"]));
        if (isGrouped || type == "timeseries") {
            for (const char* key : {"dimensions", "aggregations", "postAggregations"}) {
                if (!isGroupBy_ && key == std::string_view("dimensions")) continue;
                for (const Json& spec : query.list(key)) columnOf(outputName(spec));
            }
        }
        if (type == "timeBoundary" && !query.has("bound")) columnOf("minTime");
        numNamed_ = positions_.size();
    }

    void add(const Json& element) {
        const Json& body = element[isGroupBy_ ? "event" : "result"];
        if (isScan_ && element.has("events")) {
            addBatch(element);
        } else if (isGroupBy_ && element.isArray()) {
            addPositional(element.asArray());
        } else if (body.isArray()) {
            for (const Json& each : body.asArray()) addMembers(each, element["timestamp"]);
        } else {
            addMembers(body.isObject() ? body : element, element["timestamp"]);
        }
    }

    ResultTable finish() {
        for (auto& row : table_.rows) row.resize(table_.columns.size());
        if (isScan_ && positions_.contains("__time")) table_.timeColumn = positions_["__time"];
        return std::move(table_);
    }

private:
    size_t columnOf(const std::string& name) {
        const auto [entry, isNew] = positions_.try_emplace(name, table_.columns.size());
        if (isNew) table_.columns.push_back(name);
        return entry->second;
    }

    void startRow(const Json& time) {
        auto& row = table_.rows.emplace_back(table_.columns.size());
        if (table_.timeColumn) row[0] = time.isString() ? Json(parseTime(time.asString())) : time;
    }

    void set(size_t column, const Json& value) {
        auto& row = table_.rows.back();
        if (column >= row.size()) row.resize(column + 1);
        row[column] = value;
    }

    void addMembers(const Json& value, const Json& time) {
        startRow(time);
        if (!value.isObject()) return set(columnOf("value"), value);
        for (const auto& [name, member] : value.asObject()) set(columnOf(name), member);
    }

    /// A groupBy row under "resultAsArray": perhaps the time, then the query's columns.
    void addPositional(const Json::Array& values) {
        const size_t first = values.size() > numNamed_ ? 1 : 0;
        startRow(first == 1 ? values[0] : Json());
        for (size_t i = 0; i < numNamed_ && first + i < values.size(); ++i) {
            set(i + (table_.timeColumn ? 1 : 0), values[first + i]);
        }
    }

    /// Segments differ in their columns, so each batch of a scan names its own.
    void addBatch(const Json& batch) {
        std::vector<size_t> columns;
        for (const Json& name : batch.list("columns")) columns.push_back(columnOf(name.asString()));
        for (const Json& event : batch.list("events")) {
            if (!event.isArray()) {
                addMembers(event, {});
                continue;
            }
            startRow({});
            const Json::Array& values = event.asArray();
            for (size_t i = 0; i < std::min(values.size(), columns.size()); ++i) set(columns[i], values[i]);
        }
    }

    ResultTable table_;
    std::unordered_map<std::string, size_t> positions_;
    size_t numNamed_ = 0;
    bool isScan_ = false;
    bool isGroupBy_ = false;
};

/// The names come first, then the SQL types, and then the rows.
ResultTable tabulateSql(std::string_view answerJson) {
    ResultTable table;
    size_t numLines = 0;
    forEachJsonElement(answerJson, [&](const Json& line) {
        const Json::Array& cells = line.asArray();
        if (++numLines == 1) {
            for (const Json& name : cells) table.columns.push_back(name.asString());
        } else if (numLines == 2) {
            const auto time =
                std::ranges::find_if(cells, [](const Json& type) { return type == "TIMESTAMP" || type == "DATE"; });
            if (time - cells.begin() < std::min(std::ssize(cells), std::ssize(table.columns)))
                table.timeColumn = time - cells.begin();
        } else {
            std::vector<Json>& row = table.rows.emplace_back(cells);
            row.resize(table.columns.size());
            if (table.timeColumn && row[*table.timeColumn].isString())
                row[*table.timeColumn] = parseTime(row[*table.timeColumn].asString());
        }
    });
    return table;
}

}  // namespace

Result<ResultTable> tabulate(const std::string& queryText, std::string_view answerJson) {
    return attempt([&] {
        const Json query = parseTypedQuery(queryText);
        if (isSqlRequest(query)) return tabulateSql(answerJson);
        Tabulator tabulator(query);
        if (trimmed(answerJson).starts_with('[')) {
            forEachJsonElement(answerJson, [&](const Json& element) { tabulator.add(element); });
        } else {
            tabulator.add(parseJson(answerJson));
        }
        return tabulator.finish();
    });
}

}  // namespace henge
