#pragma once

#include "core/query/aggregate/Aggregator.h"

namespace henge {

NamedAggregator parseArithmetic(const Json& json);
NamedAggregator parseCount(const Json& json);
NamedAggregator parseFiltered(const Json& json);
NamedAggregator parseFirstOrLast(const Json& json);
NamedAggregator parseMean(const Json& json);

/// The type that an aggregator's name starts with, as in "longSum".
ValueType leadingType(std::string_view aggregatorType);

/// Null for an absent column. Throws kUnsupported for multi-value strings.
const Column* singleValueInput(const SegmentReader& segment, const std::string& name);

/// Reads any rows of a numeric column as longs, or as doubles that have passed through `type`.
void readAs(ValueType type, const Block& block, const RowList& rows, int64_t* values);
void readAs(ValueType type, const Block& block, const RowList& rows, double* values);

}  // namespace henge
