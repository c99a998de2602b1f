#include "core/query/metadata/AnalysisMerge.h"

#include <unordered_map>

#include "core/base/Text.h"
#include "core/model/SegmentId.h"
#include "core/query/TypeNames.h"

namespace henge {

namespace {

std::optional<SegmentId> parseId(std::string_view text, std::string_view dataSource) {
    for (const SegmentId& id : readingsOfSegmentId(text)) {
        if (id.dataSource.str() == dataSource) return id;
    }
    return std::nullopt;
}

void fold(ColumnAnalysis& into, ColumnAnalysis& other) {
    if (into.errorMessage || other.errorMessage) {
        if (!into.errorMessage) {
            into = other;
        } else if (other.errorMessage && other.errorMessage != into.errorMessage) {
            into = ColumnAnalysis::failed(into.name, "multiple_errors");
        }
        return;
    }
    if (into.typeSignature != other.typeSignature) {
        const bool isShort = into.shortType() != other.shortType();
        const auto typeOf = [&](const ColumnAnalysis& column) {
            return isShort ? column.shortType() : std::string_view(column.typeSignature);
        };
        into = ColumnAnalysis::failed(
            into.name, fmt::format("cannot_merge_diff_types: [{}] and [{}]", typeOf(into), typeOf(other)));
        return;
    }
    const auto isLess = [](const std::optional<std::string>& left, const std::optional<std::string>& right) {
        return right && (!left || compareAsJava(*left, *right) < 0);
    };
    into.hasMultipleValues |= other.hasMultipleValues;
    into.hasNulls |= other.hasNulls;
    into.size += other.size;
    into.cardinality = std::max(into.cardinality, other.cardinality);
    if (isLess(other.minValue, into.minValue)) into.minValue = std::move(other.minValue);
    if (isLess(into.maxValue, other.maxValue)) into.maxValue = std::move(other.maxValue);
}

void mergeColumns(std::vector<ColumnAnalysis>& into, std::vector<ColumnAnalysis> others) {
    std::unordered_map<std::string, size_t> positions;
    for (size_t i = 0; i < into.size(); ++i) positions.emplace(into[i].name, i);
    for (ColumnAnalysis& other : others) {
        const auto found = positions.find(other.name);
        found == positions.end() ? into.push_back(std::move(other)) : fold(into[found->second], other);
    }
}

/// Null if they do not merge. Segments store the form that combines, so only a sketch's precision may differ.
Json mergeAggregator(Json left, Json right) {
    for (const char* key : {"size", "lgK", "k"}) {
        if (!left[key].isInteger() || !right[key].isInteger()) continue;
        const int64_t greater = std::max(left.integer(key), right.integer(key));
        left.set(key, greater);
        right.set(key, greater);
    }
    return left == right ? left : Json();
}

Json mergeAggregators(const Json& later, const Json& earlier, AggregatorMerge strategy) {
    if (strategy == AggregatorMerge::kStrict && (later.isNull() || earlier.isNull())) return {};
    Json::Object merged = later.asObject();
    for (const auto& [name, aggregator] : earlier.asObject()) {
        const auto found = std::ranges::find(merged, name, &Json::Object::value_type::first);
        if (found == merged.end()) {
            merged.emplace_back(name, aggregator);
        } else if (strategy == AggregatorMerge::kEarliest) {
            found->second = aggregator;
        } else if (strategy != AggregatorMerge::kLatest) {
            found->second = mergeAggregator(found->second, aggregator);
            if (found->second.isNull() && strategy == AggregatorMerge::kStrict) return {};
        }
    }
    return merged.empty() ? Json() : Json(std::move(merged));
}

}  // namespace

AggregatorMerge parseAggregatorMerge(const Json& query) {
    static constexpr NamedParser<AggregatorMerge> kStrategies[] = {{"earliest", AggregatorMerge::kEarliest},
                                                                   {"latest", AggregatorMerge::kLatest},
                                                                   {"lenient", AggregatorMerge::kLenient},
                                                                   {"strict", AggregatorMerge::kStrict}};
    const auto name = query.optionalText("aggregatorMergeStrategy");
    if (!name)
        return query.flagOr("lenientAggregatorMerge", false) ? AggregatorMerge::kLenient : AggregatorMerge::kStrict;
    if (query.has("lenientAggregatorMerge")) {
        fail(ErrorCode::kInvalidInput, "Give \"aggregatorMergeStrategy\" or \"lenientAggregatorMerge\", not both.");
    }
    return parserNamed(kStrategies, "aggregatorMergeStrategy", asciiLower(*name), "");
}

SegmentAnalysis mergeAnalyses(SegmentAnalysis first, SegmentAnalysis second, std::string_view dataSource,
                              AggregatorMerge strategy) {
    std::string mergedId = "merged";
    auto firstId = parseId(first.id, dataSource);
    auto secondId = parseId(second.id, dataSource);
    if (firstId && secondId) {
        if (std::tie(secondId->interval.end, secondId->partition) >
            std::tie(firstId->interval.end, firstId->partition)) {
            std::swap(first, second);
            std::swap(firstId, secondId);
        }
        firstId->version = Name(mergedId);
        mergedId = firstId->str();
    }
    if (first.id != second.id) first.id = std::move(mergedId);
    // The shorter list joins the longer, which keeps a merge of many segments linear.
    if (first.intervals.size() < second.intervals.size()) std::swap(first.intervals, second.intervals);
    std::ranges::copy(second.intervals, std::back_inserter(first.intervals));
    mergeColumns(first.columns, std::move(second.columns));
    first.size += second.size;
    first.numRows += second.numRows;
    first.aggregators = mergeAggregators(first.aggregators, second.aggregators, strategy);
    if (!second.timestampSpec.isNull() && first.timestampSpec != second.timestampSpec) first.timestampSpec = {};
    if (first.queryGranularity != second.queryGranularity) first.queryGranularity = {};
    if (first.rollup != second.rollup) first.rollup = {};
    return first;
}

}  // namespace henge
