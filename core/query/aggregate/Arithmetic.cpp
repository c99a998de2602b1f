#include "core/base/Numbers.h"
#include "core/query/TypeNames.h"
#include "core/query/aggregate/AggregatorParsers.h"

namespace henge {

namespace {

// Floats are summed as doubles and rounded at the end; Druid's own float sums depend on how it batches rows.

struct Sum {
    template <class T>
    static constexpr T kIdentity = 0;
    static int64_t apply(int64_t state, int64_t value) { return wrappingAdd(state, value); }
    static double apply(double state, double value) { return state + value; }
};

/// As Java's Math.min and Math.max: NaN wins, and -0.0 is below 0.0.
template <bool kIsMax>
struct Extreme {
    template <class T>
    static constexpr T kIdentity = std::is_integral_v<T> ? static_cast<T>(kIsMax ? INT64_MIN : INT64_MAX)
                                                         : (kIsMax ? -1 : 1) * std::numeric_limits<T>::infinity();
    static int64_t apply(int64_t state, int64_t value) {
        return kIsMax ? std::max(state, value) : std::min(state, value);
    }
    static double apply(double state, double value) {
        if (kIsMax ? state > value : state < value) [[likely]]
            return state;
        return std::isnan(state) || (state == value && std::signbit(value) == kIsMax) ? state : value;
    }
};

/// A float that Druid has merged from several segments prints as a double.
enum class Held : uint8_t { kNothing, kRows, kOneSegment, kSeveralSegments };

template <class T, class Operation>
struct NumberStates final : States {
    explicit NumberStates(bool isFloat) : isFloat(isFloat) {}

    void resize(size_t numSlots) override {
        values.resize(numSlots, Operation::template kIdentity<T>);
        held.resize(numSlots);
    }

    Held heldIn(uint32_t slot) const {
        return held[slot] == Held::kNothing && values[slot] != Operation::template kIdentity<T> ? Held::kRows
                                                                                                : held[slot];
    }

    void add(uint32_t slot, T value) {
        values[slot] = Operation::apply(values[slot], value);
        held[slot] = Held::kRows;
    }

    void merge(const States& from, std::span<const uint32_t> fromSlots, std::span<const uint32_t> toSlots) override {
        const auto& others = static_cast<const NumberStates&>(from);
        for (size_t i = 0; i < toSlots.size(); ++i) {
            const uint32_t slot = toSlots[i];
            const Held theirs = others.heldIn(fromSlots[i]);
            if (theirs == Held::kNothing) continue;
            values[slot] = Operation::apply(values[slot], others.values[fromSlots[i]]);
            held[slot] = held[slot] >= Held::kOneSegment ? Held::kSeveralSegments : theirs;
        }
    }

    void endSegment() override {
        for (size_t slot = 0; isFloat && slot < held.size(); ++slot) {
            if (held[slot] == Held::kRows) held[slot] = Held::kOneSegment;
        }
    }

    Value finalValue(uint32_t slot) const override {
        if (heldIn(slot) == Held::kNothing) return {};
        if (!isFloat) return values[slot];
        const auto rounded = static_cast<float>(values[slot]);
        return held[slot] == Held::kSeveralSegments ? Value(double{rounded}) : Value(rounded);
    }

    bool isFloat;
    std::vector<T> values;
    std::vector<Held> held;
};

template <class T, class Operation>
class NumberAccumulator final : public Accumulator {
public:
    NumberAccumulator(const Column& column, ValueType type) : column_(column), type_(type) {}

    void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const override {
        const Block& block = reader.block(column_, rows.block);
        Own& own = static_cast<Own&>(states);
        if constexpr (kIsSum && std::is_integral_v<T>) {
            if (block.form == Block::Form::kInteger && block.min >= 0 && block.max <= UINT32_MAX) {
                return addEachNatural(block, rows, slots, own);
            }
        }
        if (!block.nulls) return addEachPresent(block, rows, slots, own);
        const KeptRows present(rows, slots, [&](uint32_t row) { return !hasBit(block.nulls, row); });
        addEachPresent(block, present.rows(), present.slots(), own);
    }

    void addAll(BlockReader& reader, const RowSet& all, uint32_t slot, States& states) const override {
        const Block& block = reader.block(column_, all.block);
        RowSet rows = all;
        RowMask present;
        if (block.nulls) {
            for (size_t i = 0; i < kBlockWords; ++i)
                present[i] = (all.mask ? (*all.mask)[i] : ~uint64_t{0}) & ~block.nulls[i];
            rows.mask = &present;
        }
        if (countRows(rows) > 0) static_cast<Own&>(states).add(slot, reduce(block, all, rows));
    }

private:
    using Own = NumberStates<T, Operation>;
    static constexpr bool kIsSum = std::is_same_v<Operation, Sum>;

    void addEachPresent(const Block& block, const RowList& rows, const uint32_t* slots, Own& states) const {
        std::array<T, kBlockRows> inputs;
        readAs(type_, block, rows, inputs.data());
        T* __restrict values = states.values.data();
        Held* __restrict held = states.held.data();
#pragma GCC unroll 4
        for (size_t i = 0, size = rows.size; i < size; ++i) {
            const uint32_t slot = slots[i];
            values[slot] = Operation::apply(values[slot], inputs[i]);
            held[slot] = Held::kRows;
        }
    }

    /// The commonest sum, read straight from the block. Null rows add 0, and any other value shows in the sum itself,
    /// so only the rows that really are 0 need marking.
    static void addEachNatural(const Block& block, const RowList& rows, const uint32_t* slots, Own& states) {
        block.withPacked([&](const auto* packed) {
            T* __restrict values = states.values.data();
            const int64_t base = block.base;
            const size_t size = rows.size;
            const auto add = [&](size_t i, int64_t value) {
                values[slots[i]] = wrappingAdd(values[slots[i]], base + value);
            };
            if (const uint16_t* list = rows.rows) {
#pragma GCC unroll 4
                for (size_t i = 0; i < size; ++i) add(i, packed[list[i]]);
            } else {
                packed += rows.begin;
#pragma GCC unroll 8
                for (size_t i = 0; i < size; ++i) add(i, packed[i]);
            }
        });
        if (block.min > 0) return;
        RowMask zeros;
        matchIntegers(block, 0, 0, zeros);
        for (size_t i = 0; block.nulls && i < kBlockWords; ++i) zeros[i] &= ~block.nulls[i];
        if (isEmpty(zeros)) return;
        const KeptRows kept(rows, slots, [&](uint32_t row) { return hasBit(zeros.data(), row); });
        for (uint32_t i = 0; i < kept.rows().size; ++i) states.held[kept.slots()[i]] = Held::kRows;
    }

    T reduce(const Block& block, const RowSet& withNulls, const RowSet& rows) const {
        const bool isExactInIntegers = std::is_integral_v<T> ? block.form == Block::Form::kInteger
                                                             : type_ == ValueType::kDouble && block.isPacked() &&
                                                                   block.min > -(int64_t{1} << 50) &&
                                                                   block.max < int64_t{1} << 50;
        const auto unscaled = [&](int64_t value) -> T {
            if constexpr (std::is_integral_v<T>) return value;
            return static_cast<T>(static_cast<double>(value) / block.divisor);
        };
        // Null rows hold 0, so a sum need not leave them out.
        if (isExactInIntegers && kIsSum) return unscaled(sumIntegers(block, withNulls));
        if (isExactInIntegers && !rows.mask && rows.end - rows.begin == block.numRows) {
            return unscaled(Operation::apply(block.min, block.max));
        }
        RowBuffer buffer;
        const RowList list = listRows(rows, buffer);
        std::array<T, kBlockRows> inputs;
        readAs(type_, block, list, inputs.data());
        if constexpr (kIsSum && !std::is_integral_v<T>) return sumReals({inputs.data(), list.size});
        T result = inputs[0];
        for (size_t i = 1; i < list.size; ++i) result = Operation::apply(result, inputs[i]);
        return result;
    }

    const Column& column_;
    ValueType type_;
};

/// Text that is no number counts as a row, and changes nothing.
template <class T, class Operation>
class StringAccumulator final : public Accumulator {
public:
    StringAccumulator(const Column& column, ValueType type) : column_(column) {
        for (uint32_t id = 0; id < column.dictionary.size(); ++id) {
            const auto text = column.dictionary[id];
            numbers_.push_back(text ? parse(*text, type).value_or(Operation::template kIdentity<T>)
                                    : std::optional<T>());
        }
    }

    void addEach(BlockReader& reader, const RowList& rows, const uint32_t* slots, States& states) const override {
        std::array<uint32_t, kBlockRows> ids;
        readIds(reader.block(column_, rows.block), rows, 0, ids.data());
        for (size_t i = 0; i < rows.size; ++i) {
            if (numbers_[ids[i]]) static_cast<NumberStates<T, Operation>&>(states).add(slots[i], *numbers_[ids[i]]);
        }
    }

private:
    static std::optional<T> parse(std::string_view text, ValueType type) {
        if (type == ValueType::kFloat) return parseFloat(text);
        const auto real = parseDouble(text);
        if (type == ValueType::kDouble || !real) return real;
        return parseLong(text).value_or(truncateToLong(*real));
    }

    const Column& column_;
    std::vector<std::optional<T>> numbers_;
};

template <class T, class Operation>
class Arithmetic final : public Aggregator {
public:
    Arithmetic(std::string field, ValueType type) : field_(std::move(field)), type_(type) {}

    ValueType resultType() const override { return type_; }

    std::unique_ptr<States> makeStates() const override {
        return std::make_unique<NumberStates<T, Operation>>(type_ == ValueType::kFloat);
    }

    std::unique_ptr<Accumulator> bind(const SegmentReader& segment, RowRange) const override {
        const Column* column = singleValueInput(segment, field_);
        if (!column) return nullptr;
        if (column->isString()) return std::make_unique<StringAccumulator<T, Operation>>(*column, type_);
        return std::make_unique<NumberAccumulator<T, Operation>>(*column, type_);
    }

private:
    std::string field_;
    ValueType type_;
};

template <class Operation>
std::shared_ptr<const Aggregator> makeArithmetic(const std::string& field, ValueType type) {
    if (type == ValueType::kLong) return std::make_shared<Arithmetic<int64_t, Operation>>(field, type);
    return std::make_shared<Arithmetic<double, Operation>>(field, type);
}

}  // namespace

NamedAggregator parseArithmetic(const Json& json) {
    refuseMember(json, "expression");
    const std::string type = json.text("type");
    const auto make = type.ends_with("Sum")   ? makeArithmetic<Sum>
                      : type.ends_with("Max") ? makeArithmetic<Extreme<true>>
                                              : makeArithmetic<Extreme<false>>;
    return {json.text("name"), make(json.text("fieldName"), leadingType(type))};
}

}  // namespace henge
