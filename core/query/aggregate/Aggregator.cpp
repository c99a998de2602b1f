#include "core/query/aggregate/Aggregator.h"

#include "core/base/Numbers.h"
#include "core/query/TypeNames.h"
#include "core/query/aggregate/AggregatorParsers.h"

namespace henge {

NamedAggregator parseAggregator(const Json& json) {
    static constexpr NamedParser<NamedAggregator (*)(const Json&)> kParsers[] = {
        {"count", parseCount},
        {"doubleFirst", parseFirstOrLast},
        {"doubleLast", parseFirstOrLast},
        {"doubleMax", parseArithmetic},
        {"doubleMean", parseMean},
        {"doubleMin", parseArithmetic},
        {"doubleSum", parseArithmetic},
        {"filtered", parseFiltered},
        {"floatFirst", parseFirstOrLast},
        {"floatLast", parseFirstOrLast},
        {"floatMax", parseArithmetic},
        {"floatMin", parseArithmetic},
        {"floatSum", parseArithmetic},
        {"longFirst", parseFirstOrLast},
        {"longLast", parseFirstOrLast},
        {"longMax", parseArithmetic},
        {"longMin", parseArithmetic},
        {"longSum", parseArithmetic},
        {"stringFirst", parseFirstOrLast},
        {"stringLast", parseFirstOrLast},
    };
    return parserNamed(
        kParsers, "aggregator", json.text("type"),
        "HLLSketch HLLSketchBuild HLLSketchMerge KllDoublesSketch KllDoublesSketchMerge KllFloatsSketch "
        "KllFloatsSketchMerge approxHistogram approxHistogramFold arrayOfDoublesSketch bloom cardinality "
        "doubleAny expression fixedBucketsHistogram floatAny grouping histogram hyperUnique javascript "
        "longAny quantilesDoublesSketch quantilesDoublesSketchMerge singleValue sketchBuild sketchMerge "
        "stringAny stringFirstFold stringLastFold thetaSketch variance varianceFold")(json);
}

void Accumulator::addAll(BlockReader& reader, const RowSet& rows, uint32_t slot, States& states) const {
    RowBuffer buffer;
    const RowList list = listRows(rows, buffer);
    std::array<uint32_t, kBlockRows> slots;
    std::fill_n(slots.begin(), list.size, slot);
    addEach(reader, list, slots.data(), states);
}

ValueType leadingType(std::string_view aggregatorType) {
    return parseValueType(aggregatorType.substr(0, aggregatorType.find_first_of("FLMS")));
}

const Column* singleValueInput(const SegmentReader& segment, const std::string& name) {
    const Column* column = segment.column(name);
    if (column && column->isMultiValue()) {
        fail(ErrorCode::kUnsupported, "Henge does not support aggregating the multi-value column \"{}\".", name);
    }
    return column;
}

void readAs(ValueType, const Block& block, const RowList& rows, int64_t* values) {
    if (block.form == Block::Form::kInteger) return readIntegers(block, rows, values);
    std::array<double, kBlockRows> reals;
    readReals(block, rows, reals.data());
    std::transform(reals.begin(), reals.begin() + rows.size, values, truncateToLong);
}

void readAs(ValueType type, const Block& block, const RowList& rows, double* values) {
    readReals(block, rows, values);
    if (type != ValueType::kFloat || block.form == Block::Form::kFloat) return;
    for (uint32_t i = 0; i < rows.size; ++i) values[i] = static_cast<float>(values[i]);
}

}  // namespace henge
