#include "core/query/group/ResultRows.h"

#include <map>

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

std::vector<CoveredBucket> coveredBuckets(const Granularity& granularity, const std::vector<SliceCoverage>& coverage) {
    // The partitions of a time chunk cover much the same buckets, so stretches that are in step are walked as one.
    std::map<Millis, std::vector<Millis>> endsByFirstBucket;
    for (const auto& [interval, hasMatches] : coverage) {
        if (interval.isEmpty()) continue;
        const Millis first = granularity.bucketStart(interval.start);
        if (first < interval.end) endsByFirstBucket[first].push_back(interval.end);
    }
    std::vector<CoveredBucket> buckets;
    for (int64_t numSteps = 0; !endsByFirstBucket.empty(); ++numSteps) {
        if (numSteps == kMaxBuckets) {
            fail(ErrorCode::kOverBudget, "The answer would have over {} time buckets; use a coarser granularity.",
                 formatCount(kMaxBuckets));
        }
        auto stretch = endsByFirstBucket.extract(endsByFirstBucket.begin());
        const Millis start = stretch.key();
        const Millis key = granularity.mergeKey(start);
        if (buckets.empty() || buckets.back().key != key) buckets.push_back({key, start, 0});
        buckets.back().numSlices += stretch.mapped().size();
        if (buckets.back().numSlices > 1) buckets.back().start = key;

        stretch.key() = granularity.next(start);
        std::erase_if(stretch.mapped(), [&](Millis end) { return end <= stretch.key(); });
        if (stretch.mapped().empty()) continue;
        if (const auto placed = endsByFirstBucket.insert(std::move(stretch)); !placed.inserted) {
            std::ranges::copy(placed.node.mapped(), std::back_inserter(placed.position->second));
        }
    }
    return buckets;
}

}  // namespace henge
