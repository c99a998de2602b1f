#include "core/query/VirtualColumns.h"

#include <algorithm>
#include <set>

#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/query/TypeNames.h"
#include "core/segment/SegmentReader.h"

namespace henge {

namespace {

using Names = std::set<std::string, std::less<>>;

/// Members under which no text names an input column. Any other member might, so a new one is safe until it is listed.
constexpr std::string_view kMembersWithoutColumns[] = {
    "context",    "dataSource",   "granularity", "having",     "intervals", "limitSpec",        "lower",
    "matchValue", "metric",       "name",        "outputName", "pattern",   "postAggregations", "query",
    "queryType",  "sortedValues", "type",        "upper",      "value",     "values",           "virtualColumns"};

[[noreturn]] void refuse(std::string_view name) {
    fail(ErrorCode::kUnsupported,
         "Henge does not support \"virtualColumns\" that a query reads, as this one does \"{}\".", shortened(name, 80));
}

void refuseMentions(const Json& json, const Names& names) {
    if (json.isString()) {
        if (names.contains(json.asString())) refuse(json.asString());
    } else if (json.isArray()) {
        for (const Json& element : json.asArray()) refuseMentions(element, names);
    } else if (json.isObject()) {
        for (const auto& [key, member] : json.asObject()) {
            if (std::ranges::count(kMembersWithoutColumns, key) == 0) refuseMentions(member, names);
        }
    }
}

bool readsEveryColumn(const Json& query) {
    return (query["queryType"] == "scan" && query.list("columns").empty()) ||
           (query["queryType"] == "search" && query.list("searchDimensions").empty());
}

}  // namespace

void refuseUsedVirtualColumns(const Json& query) {
    Names names;
    for (const Json& column : query.list("virtualColumns")) {
        // Other kinds, such as "map", can also answer to longer names than their own.
        const std::string type = column.text("type");
        if (type != "expression" && type != "nested-field" && type != "mv-filtered") {
            refuseType("virtual column type", type, "fallback map nested-merge nested-object");
        }
        const std::string name = column.text(type == "nested-field" ? "outputName" : "name");
        if (name.empty() || name == kTimeColumn || !names.insert(name).second) {
            fail(ErrorCode::kInvalidInput, "A virtual column needs a name of its own, and not \"{}\".",
                 shortened(name, 80));
        }
    }
    if (names.empty()) return;
    if (readsEveryColumn(query)) refuse(*names.begin());
    refuseMentions(query, names);
}

}  // namespace henge
