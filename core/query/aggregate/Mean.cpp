#include "core/query/aggregate/AggregatorParsers.h"

namespace henge {

namespace {

struct MeanStates final : States {
    struct Total {
        double sum = 0;
        int64_t count = 0;
    };

    void resize(size_t numSlots) override { totals.resize(numSlots); }

    void merge(const States& from, std::span<const uint32_t> fromSlots, std::span<const uint32_t> toSlots) override {
        for (size_t i = 0; i < toSlots.size(); ++i) {
            const Total& other = static_cast<const MeanStates&>(from).totals[fromSlots[i]];
            totals[toSlots[i]].sum += other.sum;
            totals[toSlots[i]].count += other.count;
        }
    }

    Value finalValue(uint32_t slot) const override {
        return totals[slot].count == 0 ? 0.0 : totals[slot].sum / static_cast<double>(totals[slot].count);
    }

    void writeState(ValueWriter& writer, uint32_t slot) const override {
        std::string bytes;
        appendBig(bytes, totals[slot].sum);
        appendBig(bytes, totals[slot].count);
        writer.binary(bytes);
    }

    std::vector<Total> totals;
};

class MeanAccumulator final : public Accumulator {
public:
    explicit MeanAccumulator(const Column& column) : column_(column) {}

    void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const override {
        const Block& block = reader.block(column_, rows.block);
        std::array<double, kBlockRows> values;
        readReals(block, rows, values.data());
        for (uint32_t i = 0; i < rows.size; ++i) {
            MeanStates::Total& total = static_cast<MeanStates&>(states).totals[slots[i]];
            total.sum += values[i];
            total.count += !block.isNull(rows[i]);
        }
    }

private:
    const Column& column_;
};

class Mean final : public Aggregator {
public:
    explicit Mean(std::string field) : field_(std::move(field)) {}

    ValueType resultType() const override { return ValueType::kDouble; }
    bool hasPlainState() const override { return false; }
    std::unique_ptr<States> makeStates() const override { return std::make_unique<MeanStates>(); }

    std::unique_ptr<Accumulator> bind(const SegmentReader& segment, RowRange) const override {
        const Column* column = segment.column(field_);
        if (column && column->isString()) {
            fail(ErrorCode::kUnsupported, "Henge does not support the mean of the STRING column \"{}\".", field_);
        }
        return column ? std::make_unique<MeanAccumulator>(*column) : nullptr;
    }

private:
    std::string field_;
};

}  // namespace

NamedAggregator parseMean(const Json& json) {
    return {json.text("name"), std::make_shared<Mean>(json.text("fieldName"))};
}

}  // namespace henge
