#include "core/query/group/GroupTable.h"

#include "core/query/read/TimeIndex.h"

namespace henge {

namespace {

constexpr uint64_t kMaxDenseSlots = 1 << 23;
constexpr uint32_t kBlocksBetweenChecks = 16;

using Slots = std::array<uint32_t, kBlockRows>;

/// The rows of one time bucket.
struct Run {
    Millis start;
    uint32_t endRow;
};

std::vector<Run> runsOf(const BoundGrouping& bound, RowRange rows, BlockReader& reader) {
    const Granularity& granularity = bound.grouping.granularity;
    if (granularity.isAll()) return {{kEternity.start, rows.end}};
    TimeIndex times(bound.segment->time(), reader);
    std::vector<Run> runs;
    for (Millis start = bound.firstBucket; rows.begin < rows.end;) {
        start = granularity.stepTo(start, times.timeAt(rows.begin));
        rows.begin = times.firstRowFrom(granularity.next(start), {rows.begin + 1, rows.end});
        const Millis mergeKey = granularity.mergeKey(start);
        const Millis key = bound.grouping.mergesAsRows ? mergeKey : start;
        if (runs.empty() || runs.back().start < key) runs.push_back({key});
        runs.back().endRow = rows.begin;
    }
    return runs;
}

/// Orders groups by one key, keeping the order that they had among equals.
void sortByKey(std::vector<uint32_t>& order, std::vector<uint32_t> ids, uint32_t limit) {
    std::vector<uint32_t> starts(compactIds(ids, limit).size() + 1);
    for (const uint32_t id : ids) ++starts[id + 1];
    for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    std::vector<uint32_t> sorted(order.size());
    for (const uint32_t group : order) sorted[starts[ids[group]]++] = group;
    order = std::move(sorted);
}

/// A row's slot starts as the index of its time bucket, and takes in one dimension at a time: by multiplying while
/// the product fits, and after that by numbering each (slot, id) pair as it is met.
class GroupTable {
public:
    GroupTable(const BoundGrouping& bound, RowRange rows)
        : bound_(bound), rows_(rows), runs_(runsOf(bound, rows, reader_)), numSlots_(runs_.size()) {
        const Grouping& grouping = bound.grouping;
        const uint64_t maxDenseSlots = std::clamp<uint64_t>(uint64_t{4} * rows.size(), 1024, kMaxDenseSlots);
        for (size_t i = 0; i < grouping.dimensions.size(); ++i) {
            Step& step = steps_.emplace_back(Step{{bound.dimensions[i], grouping.dimensions[i].outputType}});
            const auto cardinality = step.dimension.cardinality();
            isDense_ = isDense_ && cardinality && numSlots_ * *cardinality <= maxDenseSlots;
            if (isDense_) step.multiplier = *cardinality;
            numSlots_ = isDense_ ? numSlots_ * *cardinality : 0;
        }
        for (const NamedAggregator& named : grouping.aggregators) {
            states_.push_back(named.aggregator->makeStates());
            states_.back()->resize(numSlots_);
            if (named.aggregator->countsEveryRow()) rowCounts_ = states_.back().get();
        }
        if (isDense_ && !rowCounts_) isUsed_.resize(numSlots_);
    }

    void scan(const Execution& execution) {
        uint32_t run = 0;
        for (uint32_t block = rows_.firstBlock(); block < rows_.endBlock(); ++block) {
            if ((block - rows_.firstBlock()) % kBlocksBetweenChecks == 0) execution.check();
            RowMask mask;
            if (bound_.filter) bound_.filter->match(reader_, block, mask);
            if (bound_.filter && isEmpty(mask)) continue;
            const RowSet all = rows_.within(block, bound_.filter ? &mask : nullptr);
            const uint32_t firstRow = block * kBlockRows;
            for (RowSet part = all; part.begin < all.end; part.begin = part.end) {
                while (runs_[run].endRow <= firstRow + part.begin) ++run;
                part.end = std::min(all.end, runs_[run].endRow - firstRow);
                addRun(part, run);
            }
        }
    }

    PartialResult finish() {
        const Aggregators& aggregators = bound_.grouping.aggregators;
        const std::vector<uint32_t> slots = usedSlots();
        PartialResult result(steps_.size(), aggregators);
        result.owners.push_back(bound_.segment);

        std::vector<uint32_t> prefixes = slots;
        bool isOrdered = isDense_;
        for (size_t key = steps_.size(); key-- > 0;) {
            const Step& step = steps_[key];
            result.keys[key] = step.dimension.toKeys(step.takeIds(prefixes), result.owners);
            isOrdered = isOrdered && step.dimension.keepsOrder();
        }
        result.times.reserve(slots.size());
        for (const uint32_t run : prefixes) result.times.push_back(runs_[run].start);

        std::vector<uint32_t> order = ascendingIndexes(slots.size());
        for (size_t i = 0; i < states_.size(); ++i) {
            result.states[i]->resize(slots.size());
            result.states[i]->merge(*states_[i], slots, order);
            states_[i].reset();
        }
        if (isOrdered) return result;
        for (size_t key = steps_.size(); key-- > 0;) {
            sortByKey(order, result.keys[key].ids, result.keys[key].dictionary.size());
        }
        if (runs_.size() > 1) sortByKey(order, std::move(prefixes), runs_.size());
        return selectGroups(std::move(result), order, aggregators);
    }

private:
    struct Step {
        DimensionScan dimension;
        /// 0 if this step numbers pairs.
        uint32_t multiplier = 0;
        KeyNumbering pairs;

        uint32_t next(uint32_t slot, uint32_t id) {
            return multiplier > 0 ? slot * multiplier + id : pairs.numberOf(uint64_t{slot} << 32 | id);
        }

        /// Undoes the step: leaves the earlier slots, and gives the ids.
        std::vector<uint32_t> takeIds(std::vector<uint32_t>& slots) const {
            std::vector<uint32_t> ids(slots.size());
            for (size_t i = 0; i < slots.size(); ++i) {
                ids[i] = multiplier > 0 ? slots[i] % multiplier : static_cast<uint32_t>(pairs.keys()[slots[i]]);
                slots[i] = multiplier > 0 ? slots[i] / multiplier : pairs.keys()[slots[i]] >> 32;
            }
            return ids;
        }
    };

    void addRun(const RowSet& set, uint32_t run) {
        if (steps_.empty()) {
            if (set.mask && countRows(set) == 0) return;
            if (!isUsed_.empty()) isUsed_[run] = 1;
            for (size_t i = 0; i < states_.size(); ++i) {
                if (bound_.accumulators[i]) bound_.accumulators[i]->addAll(reader_, set, run, *states_[i]);
            }
            return;
        }
        RowBuffer buffer;
        const RowList rows = listRows(set, buffer);
        if (rows.size == 0) return;
        Slots slots;

        // The commonest case, with no pass spent on filling in the bucket.
        const Step& first = steps_[0];
        if (first.multiplier > 0 && first.dimension.column() && !first.dimension.isMultiValue()) {
            readIds(reader_.block(*first.dimension.column(), rows.block), rows, run * first.multiplier, slots.data());
            return addFrom(1, rows, slots);
        }
        std::fill_n(slots.begin(), rows.size, run);
        addFrom(0, rows, slots);
    }

    /// Takes the rows through the steps from `first` on, and into the aggregators.
    void addFrom(size_t first, const RowList& rows, Slots& slots) {
        for (size_t i = first; i < steps_.size(); ++i) {
            Step& step = steps_[i];
            if (step.dimension.isMultiValue()) return addEachValue(i, rows, slots);
            if (step.multiplier == 0) {
                Slots ids;
                step.dimension.read(reader_, rows, ids.data());
                for (uint32_t j = 0; j < rows.size; ++j) slots[j] = step.next(slots[j], ids[j]);
            } else if (const Column* column = step.dimension.column()) {
                appendIds(reader_.block(*column, rows.block), rows, step.multiplier, slots.data());
            }
        }
        if (!isDense_) {
            numSlots_ = steps_.back().pairs.keys().size();
            for (const auto& states : states_) states->resize(numSlots_);
        }
        if (!isUsed_.empty()) {
            uint8_t* isUsed = isUsed_.data();
            for (uint32_t i = 0, size = rows.size; i < size; ++i) isUsed[slots[i]] = 1;
        }
        for (size_t i = 0; i < states_.size(); ++i) {
            if (bound_.accumulators[i]) bound_.accumulators[i]->addEach(reader_, rows, slots.data(), *states_[i]);
        }
    }

    /// Repeats each row for each of its values, a batch at a time.
    void addEachValue(size_t index, const RowList& rows, const Slots& slots) {
        Step& step = steps_[index];
        const IdLists& lists = reader_.idLists(*step.dimension.column(), rows.block);
        const auto repeated = std::make_unique_for_overwrite<std::pair<RowBuffer, Slots>>();
        RowList batch{rows.block, 0, 0, repeated->first.data()};
        const uint32_t nullId = step.dimension.nullId();
        for (uint32_t i = 0; i < rows.size; ++i) {
            std::span<const uint32_t> ids = lists[rows[i]];
            if (ids.empty() && !bound_.grouping.skipsEmptyRows) ids = {&nullId, 1};
            for (const uint32_t id : ids) {
                repeated->first[batch.size] = rows[i];
                repeated->second[batch.size++] = step.next(slots[i], id);
                if (batch.size < kBlockRows) continue;
                addFrom(index + 1, batch, repeated->second);
                batch.size = 0;
            }
        }
        if (batch.size > 0) addFrom(index + 1, batch, repeated->second);
    }

    std::vector<uint32_t> usedSlots() const {
        if (!isDense_) return ascendingIndexes(numSlots_);
        std::vector<uint32_t> slots(numSlots_ + 1);
        const int64_t* counts = rowCounts_ ? rowCounts_->counts() : nullptr;
        size_t size = 0;
        for (uint32_t slot = 0; slot < numSlots_; ++slot) {
            slots[size] = slot;
            size += counts ? counts[slot] != 0 : isUsed_[slot];
        }
        slots.resize(size);
        return slots;
    }

    const BoundGrouping& bound_;
    const RowRange rows_;
    BlockReader reader_;
    const std::vector<Run> runs_;
    std::vector<Step> steps_;
    uint64_t numSlots_;
    bool isDense_ = true;

    std::vector<std::unique_ptr<States>> states_;
    /// A dense table tells its used slots by a count that the query asks for anyway, or else by flags.
    const States* rowCounts_ = nullptr;
    std::vector<uint8_t> isUsed_;
};

}  // namespace

BoundGrouping::BoundGrouping(const Grouping& grouping, std::shared_ptr<const SegmentReader> reader, RowRange rows,
                             Millis firstBucket)
    : grouping(grouping), segment(std::move(reader)), rows(rows), firstBucket(firstBucket) {
    if (grouping.filter) filter = grouping.filter->bind({*segment, rows});
    for (const DimensionSpec& spec : grouping.dimensions) {
        const Column* column = dimensions.emplace_back(segment->column(spec.column));
        if (column && column->isMultiValue() && !grouping.allowsMultiValue) {
            fail(ErrorCode::kInvalidInput, "\"{}\" has multi-value rows, but groupByEnableMultiValueUnnesting is off.",
                 spec.column);
        }
    }
    for (const NamedAggregator& named : grouping.aggregators)
        accumulators.push_back(named.aggregator->bind(*segment, rows));
}

double BoundGrouping::maxGroupsPerBucket() const {
    double product = 1;
    for (const Column* column : dimensions) {
        if (column && !column->isString()) return std::numeric_limits<double>::infinity();
        if (column) product *= column->dictionary.size();
    }
    return product;
}

PartialResult groupRows(const BoundGrouping& bound, RowRange rows, const Execution& execution) {
    GroupTable table(bound, rows);
    table.scan(execution);
    return table.finish();
}

}  // namespace henge
