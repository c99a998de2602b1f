#include "core/query/group/ResultRows.h"

#include <queue>

#include "core/base/Units.h"

namespace henge {

namespace {

constexpr size_t kMaxColumns = 1000;
constexpr size_t kMaxDimensions = 64;
constexpr int64_t kMaxBuckets = 2'000'000;

}  // namespace

GroupedOutput::GroupedOutput(const Json& query, const Json::Array& dimensions) {
    const auto add = [&](OutputColumn column) {
        if (columns.size() == kMaxColumns || grouping.dimensions.size() > kMaxDimensions) {
            fail(ErrorCode::kOverBudget, "A query can have at most {} dimensions, and {} output columns.",
                 kMaxDimensions, kMaxColumns);
        }
        if (find(column.name)) fail(ErrorCode::kInvalidInput, "The output name \"{}\" is used twice.", column.name);
        columns.push_back(std::move(column));
    };
    if (query.has("filter")) grouping.filter = parseFilter(query["filter"]);
    grouping.granularity = Granularity::parse(query["granularity"]);
    for (const Json& json : dimensions) {
        const DimensionSpec& spec = grouping.dimensions.emplace_back(DimensionSpec::parse(json));
        add({spec.outputName, spec.outputType});
    }
    for (const Json& json : query.list("aggregations")) {
        const auto& [name, aggregator] = grouping.aggregators.emplace_back(parseAggregator(json));
        add({name, aggregator->resultType(), aggregator->hasPlainState()});
    }
    for (const Json& json : query.list("postAggregations")) {
        PostAggregator& post = postAggregators.emplace_back(parsePostAggregator(json, columns));
        post.output.name = json.text("name");
        add(post.output);
    }
}

std::optional<size_t> GroupedOutput::find(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &OutputColumn::name);
    return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

PartialResult GroupedOutput::emptyGroup() const {
    PartialResult group(0, grouping.aggregators);
    group.times.push_back(kEternity.start);
    for (const auto& states : group.states) states->resize(1);
    return group;
}

ResultRows::ResultRows(const GroupedOutput& output, const PartialResult& groups, const QueryContext& context)
    : output_(output), groups_(groups), isFinalized_(context.isFinalized) {
    uint32_t row = 0;
    const OutputLookup lookup = [&](size_t column) { return at(column, row); };
    for (const PostAggregator& post : output.postAggregators) {
        std::vector<Value> values(groups.size());
        for (row = 0; row < groups.size(); ++row) values[row] = post.compute(lookup);
        postAggregates_.push_back(std::move(values));
    }
}

Value ResultRows::at(size_t column, uint32_t row) const {
    if (column < groups_.keys.size()) return groups_.keys[column][row];
    column -= groups_.keys.size();
    if (column < groups_.states.size()) return groups_.states[column]->finalValue(row);
    return postAggregates_[column - groups_.states.size()][row];
}

void ResultRows::writeValueAt(ValueWriter& writer, size_t column, uint32_t row) const {
    if (isFinalized_ || column < output_.firstAggregator() || column >= output_.firstPostAggregator()) {
        return writeValue(writer, at(column, row));
    }
    groups_.states[column - output_.firstAggregator()]->writeState(writer, row);
}

void ResultRows::writeMembers(ValueWriter& writer, uint32_t row, size_t numColumns) const {
    for (size_t column = 0; column < numColumns; ++column) {
        writer.key(output_.columns[column].name);
        writeValueAt(writer, column, row);
    }
}

void forEachCoveredBucket(const Granularity& granularity, const std::vector<SliceCoverage>& coverage,
                          const std::function<void(Millis, size_t)>& visit) {
    std::vector<Interval> intervals;
    for (const SliceCoverage& slice : coverage) {
        if (!slice.interval.isEmpty()) intervals.push_back(slice.interval);
    }
    std::ranges::sort(intervals);
    std::priority_queue<Millis, std::vector<Millis>, std::greater<>> activeEnds;
    Millis bucket = kEternity.start;
    int64_t numBuckets = 0;
    for (size_t next = 0; next < intervals.size() || !activeEnds.empty();) {
        if (activeEnds.empty()) bucket = std::max(bucket, granularity.bucketStart(intervals[next].start));
        const Millis following = granularity.next(bucket);
        for (; next < intervals.size() && intervals[next].start < following; ++next)
            activeEnds.push(intervals[next].end);
        if (++numBuckets > kMaxBuckets) {
            fail(ErrorCode::kOverBudget, "The answer would have over {} time buckets; use a coarser granularity.",
                 formatCount(kMaxBuckets));
        }
        visit(bucket, activeEnds.size());
        bucket = following;
        while (!activeEnds.empty() && activeEnds.top() <= bucket) activeEnds.pop();
    }
}

}  // namespace henge
