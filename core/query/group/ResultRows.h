#pragma once

#include "core/query/Query.h"
#include "core/query/aggregate/PostAggregator.h"
#include "core/query/group/GroupScan.h"

namespace henge {

/// A grouping and the columns that it yields: dimensions, then aggregators, then post-aggregators.
struct GroupedOutput {
    /// Reads the members that timeseries, topN and groupBy share.
    GroupedOutput(const Json& query, const Json::Array& dimensions);

    std::optional<size_t> find(std::string_view name) const;
    size_t firstAggregator() const { return grouping.dimensions.size(); }
    size_t firstPostAggregator() const { return firstAggregator() + grouping.aggregators.size(); }

    /// One group of no rows, for a grouping without dimensions.
    PartialResult emptyGroup() const;

    Grouping grouping;
    std::vector<PostAggregator> postAggregators;
    std::vector<OutputColumn> columns;
};

/// The groups of a partial result, as rows of final values.
class ResultRows {
public:
    ResultRows(const GroupedOutput& output, const PartialResult& groups, const QueryContext& context);

    Value at(size_t column, uint32_t row) const;

    /// An aggregator is written as its state, if the context asks for that.
    void writeValueAt(ValueWriter& writer, size_t column, uint32_t row) const;
    /// Writes the first `numColumns` as members of an object that is open.
    void writeMembers(ValueWriter& writer, uint32_t row, size_t numColumns) const;

private:
    const GroupedOutput& output_;
    const PartialResult& groups_;
    bool isFinalized_;
    std::vector<std::vector<Value>> postAggregates_;
};

struct CoveredBucket {
    /// As in a partial result's times.
    Millis key;
    /// As Druid prints it.
    Millis start;
    size_t numSlices;
};

/// Every bucket that a slice covers, with rows or without, in order. Throws kOverBudget past two million.
std::vector<CoveredBucket> coveredBuckets(const Granularity& granularity, const std::vector<SliceCoverage>& coverage);

}  // namespace henge
