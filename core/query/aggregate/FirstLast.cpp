#include "core/base/Text.h"
#include "core/query/aggregate/AggregatorParsers.h"

namespace henge {

namespace {

struct Spec {
    std::string field;
    ValueType type;
    bool isLast;
    size_t maxStringBytes;
};

struct PairStates final : States {
    explicit PairStates(const Spec& spec) : spec(spec) {}

    void resize(size_t numSlots) override {
        times.resize(numSlots, spec.isLast ? kEternity.start : kEternity.end);
        values.resize(numSlots);
    }

    /// Of rows with one time, the first is first and the last is last.
    bool wins(Millis time, uint32_t slot) const { return spec.isLast ? time >= times[slot] : time < times[slot]; }

    void merge(const States& from, std::span<const uint32_t> fromSlots, std::span<const uint32_t> toSlots) override {
        const auto& others = static_cast<const PairStates&>(from);
        for (size_t i = 0; i < toSlots.size(); ++i) {
            if (!wins(others.times[fromSlots[i]], toSlots[i])) continue;
            times[toSlots[i]] = others.times[fromSlots[i]];
            values[toSlots[i]] = others.values[fromSlots[i]];
        }
    }

    Value finalValue(uint32_t slot) const override {
        const auto* text = std::get_if<std::string_view>(&values[slot]);
        return text ? prefixOfBytes(*text, spec.maxStringBytes) : toNumber(values[slot], spec.type);
    }

    void writeState(ValueWriter& writer, uint32_t slot) const override {
        writer.beginObject();
        writer.key("lhs");
        writer.integer(times[slot]);
        writer.key("rhs");
        writeValue(writer, finalValue(slot));
        writer.endObject();
    }

    const Spec& spec;
    std::vector<Millis> times;
    std::vector<Value> values;
};

class PairAccumulator final : public Accumulator {
public:
    PairAccumulator(const Column& times, const Column& column, bool isLast)
        : times_(times), column_(column), isLast_(isLast) {}

    void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const override {
        auto& pairs = static_cast<PairStates&>(states);
        const Block& block = reader.block(column_, rows.block);
        std::array<int64_t, kBlockRows> times;
        readIntegers(reader.block(times_, rows.block), rows, times.data());
        for (uint32_t i = 0; i < rows.size; ++i) {
            if (!pairs.wins(times[i], slots[i])) continue;
            pairs.times[slots[i]] = times[i];
            pairs.values[slots[i]] = valueAt(column_, block, rows[i]);
        }
    }

    void addAll(BlockReader& reader, const RowSet& rows, uint32_t slot, States& states) const override {
        RowBuffer buffer;
        const RowList list = listRows(rows, buffer);
        if (list.size > 0) addEach(reader, {rows.block, list[isLast_ ? list.size - 1 : 0], 1}, &slot, states);
    }

private:
    const Column& times_;
    const Column& column_;
    bool isLast_;
};

class FirstOrLast final : public Aggregator {
public:
    explicit FirstOrLast(Spec spec) : spec_(std::move(spec)) {}

    ValueType resultType() const override { return spec_.type; }
    bool hasPlainState() const override { return false; }
    std::unique_ptr<States> makeStates() const override { return std::make_unique<PairStates>(spec_); }

    std::unique_ptr<Accumulator> bind(const SegmentReader& segment, RowRange) const override {
        const Column* column = singleValueInput(segment, spec_.field);
        if (!column) return nullptr;
        if (column->isString() != (spec_.type == ValueType::kString)) {
            fail(ErrorCode::kUnsupported, "Henge does not support the first or last {} of the {} column \"{}\".",
                 typeName(spec_.type), typeName(column->type), spec_.field);
        }
        return std::make_unique<PairAccumulator>(segment.time(), *column, spec_.isLast);
    }

private:
    Spec spec_;
};

}  // namespace

NamedAggregator parseFirstOrLast(const Json& json) {
    if (json.optionalText("timeColumn").value_or("__time") != kTimeColumn) {
        fail(ErrorCode::kUnsupported, "Henge does not support a \"timeColumn\" other than __time.");
    }
    const int64_t maxStringBytes = json.integerOr("maxStringBytes", 1024);
    if (maxStringBytes < 0) fail(ErrorCode::kInvalidInput, "\"maxStringBytes\" cannot be negative.");
    const std::string type = json.text("type");
    const Spec spec{json.text("fieldName"), leadingType(type), type.ends_with("Last"),
                    static_cast<size_t>(maxStringBytes)};
    return {json.text("name"), std::make_shared<FirstOrLast>(spec)};
}

}  // namespace henge
