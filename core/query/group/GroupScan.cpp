#include "core/query/group/GroupScan.h"

#include <atomic>

#include "core/query/TypeNames.h"
#include "core/query/group/GroupTable.h"
#include "core/query/read/TimeIndex.h"

namespace henge {

namespace {

/// Bounds the filters and columns that are open at once.
constexpr size_t kSlicesPerWave = 256;

struct SliceState {
    std::optional<BoundGrouping> bound;
    std::vector<PartialResult> parts;
    std::atomic<size_t> numPartsLeft;
};

struct Piece {
    size_t slice;
    size_t part;
    RowRange rows;
};

void bindSlice(const Grouping& grouping, const SegmentSlice& slice, SliceState& work, SliceCoverage& coverage) {
    const std::shared_ptr<const SegmentReader> segment = slice.open();
    segment->guarded([&] {
        const uint32_t numRows = segment->time().numRows();
        if (numRows == 0) return;
        BlockReader reader;
        TimeIndex times(segment->time(), reader);
        const Granularity& granularity = grouping.granularity;
        const Millis first = times.timeAt(0);
        const Millis end = granularity.next(granularity.bucketStart(times.timeAt(numRows - 1)));
        coverage.interval = slice.interval.clippedTo({first, end});
        if (coverage.interval.isEmpty()) return;
        const Millis firstBucket = granularity.bucketStart(coverage.interval.start);
        const RowRange rows = times.rowsIn({std::max(firstBucket, slice.interval.start), slice.interval.end});
        if (rows.size() > 0) work.bound.emplace(grouping, segment, rows, firstBucket);
    });
}

/// Small pieces share the work evenly, but each has a table to fill and merge, so many groups call for large ones.
std::vector<RowRange> cutIntoPieces(const BoundGrouping& bound, uint64_t rowsPerThread, const Execution& execution) {
    // Stored chunks hold up to 16 blocks, and two pieces should not both decode one.
    const uint64_t alignment = std::min(16 * kBlockRows, execution.minPieceRows);
    const double wanted = std::min(256 * bound.maxGroupsPerBucket(), static_cast<double>(rowsPerThread));
    const uint64_t target = std::max<uint64_t>(execution.minPieceRows, static_cast<uint64_t>(wanted));
    const uint64_t numPieces = std::max<uint64_t>(1, (bound.rows.size() + target / 2) / target);
    std::vector<RowRange> pieces;
    uint32_t begin = bound.rows.begin;
    for (uint64_t i = 1; i <= numPieces; ++i) {
        const uint64_t cut = (bound.rows.begin + bound.rows.size() * i / numPieces) / alignment * alignment;
        const uint32_t end = i == numPieces ? bound.rows.end : cut;
        if (end > begin) pieces.push_back({std::exchange(begin, end), end});
    }
    return pieces;
}

PartialResult groupWave(const Grouping& grouping, std::span<const SegmentSlice> slices,
                        std::span<SliceCoverage> coverage, const Execution& execution,
                        const std::function<void(PartialResult&)>& trimSlice) {
    std::vector<SliceState> work(slices.size());
    execution.pool.forEach(slices.size(), [&](size_t i) {
        execution.check();
        const SliceWork timed(execution, slices[i]);
        bindSlice(grouping, slices[i], work[i], coverage[i]);
    });

    uint64_t numRows = 0;
    for (const SliceState& slice : work) numRows += slice.bound ? slice.bound->rows.size() : 0;
    std::vector<Piece> pieces;
    for (size_t i = 0; i < work.size(); ++i) {
        if (!work[i].bound) continue;
        for (const RowRange rows : cutIntoPieces(*work[i].bound, numRows / execution.pool.numThreads(), execution)) {
            pieces.push_back({i, work[i].numPartsLeft++, rows});
            work[i].parts.emplace_back(0, Aggregators());
        }
    }

    execution.pool.forEach(pieces.size(), [&](size_t i) {
        const SliceWork timed(execution, slices[pieces[i].slice]);
        SliceState& slice = work[pieces[i].slice];
        slice.bound->segment->guarded([&] {
            slice.parts[pieces[i].part] = groupRows(*slice.bound, pieces[i].rows, execution);
            if (--slice.numPartsLeft > 0) return;
            PartialResult whole = mergePartials(std::exchange(slice.parts, {}), grouping.aggregators, execution.pool);
            coverage[pieces[i].slice].hasMatches = whole.size() > 0;
            if (trimSlice) trimSlice(whole);
            for (size_t k = 0; grouping.mergesAsRows && k < whole.states.size(); ++k) whole.states[k]->endSegment();
            slice.parts.push_back(std::move(whole));
        });
    });

    std::vector<PartialResult> results;
    for (SliceState& slice : work) {
        if (slice.bound) results.push_back(std::move(slice.parts[0]));
    }
    if (results.empty()) return {grouping.dimensions.size(), grouping.aggregators};
    return mergePartials(std::move(results), grouping.aggregators, execution.pool);
}

}  // namespace

DimensionSpec DimensionSpec::parse(const Json& json) {
    if (!json.isObject()) return {json.asString(), json.asString()};
    // A Broker passes on a bare name as the legacy type.
    if (const std::string type = json.optionalText("type").value_or("default");
        type != "default" && type != "LegacyDimensionSpec") {
        refuseType("dimension type", type, "extraction listFiltered lookup prefixFiltered regexFiltered");
    }
    const std::string column = json.text("dimension");
    return {column, json.optionalText("outputName").value_or(column),
            parseValueType(json.optionalText("outputType").value_or("STRING"))};
}

GroupedSlices groupSlices(const Grouping& grouping, std::span<const SegmentSlice> slices, const Execution& execution,
                          const std::function<void(PartialResult&)>& trimSlice) {
    std::vector<SliceCoverage> coverage(slices.size());
    std::vector<PartialResult> waves;
    for (size_t begin = 0; begin == 0 || begin < slices.size(); begin += kSlicesPerWave) {
        const size_t size = std::min(kSlicesPerWave, slices.size() - begin);
        waves.push_back(groupWave(grouping, slices.subspan(begin, size), std::span(coverage).subspan(begin, size),
                                  execution, trimSlice));
    }
    return {mergePartials(std::move(waves), grouping.aggregators, execution.pool), std::move(coverage)};
}

}  // namespace henge
