#include "core/query/aggregate/AggregatorParsers.h"

namespace henge {

namespace {

struct CountStates final : States {
    void resize(size_t numSlots) override { values.resize(numSlots); }

    void merge(const States& from, std::span<const uint32_t> fromSlots, std::span<const uint32_t> toSlots) override {
        const int64_t* others = from.counts();
        for (size_t i = 0; i < toSlots.size(); ++i) values[toSlots[i]] += others[fromSlots[i]];
    }

    Value finalValue(uint32_t slot) const override { return values[slot]; }
    const int64_t* counts() const override { return values.data(); }

    std::vector<int64_t> values;
};

class CountAccumulator final : public Accumulator {
public:
    void addEach(BlockReader&, const RowList& rows, const uint32_t* slots, States& states) const override {
        int64_t* counts = static_cast<CountStates&>(states).values.data();
#pragma GCC unroll 8
        for (size_t i = 0, size = rows.size; i < size; ++i) ++counts[slots[i]];
    }

    void addAll(BlockReader&, const RowSet& rows, uint32_t slot, States& states) const override {
        static_cast<CountStates&>(states).values[slot] += countRows(rows);
    }
};

class Count final : public Aggregator {
public:
    ValueType resultType() const override { return ValueType::kLong; }
    bool countsEveryRow() const override { return true; }
    std::unique_ptr<States> makeStates() const override { return std::make_unique<CountStates>(); }
    std::unique_ptr<Accumulator> bind(const SegmentReader&, RowRange) const override {
        return std::make_unique<CountAccumulator>();
    }
};

}  // namespace

NamedAggregator parseCount(const Json& json) { return {json.text("name"), std::make_shared<Count>()}; }

}  // namespace henge
