#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/Files.h"
#include "core/base/Time.h"

namespace henge {

struct StringValues {
    /// In any order, each once. Entries that no row uses are left out of the segment.
    std::vector<std::optional<std::string>> dictionary;
    std::vector<uint32_t> ids;
    /// For a multi-value column: where each row's ids end. Otherwise empty, and each row has one id.
    std::vector<uint32_t> rowEnds;
};

template <class T>
using NumberValues = std::vector<std::optional<T>>;

struct ColumnValues {
    std::string name;
    std::variant<StringValues, NumberValues<int64_t>, NumberValues<float>, NumberValues<double>> values;
};

struct SegmentContents {
    Interval interval;
    /// At least one, ascending, and within the interval.
    std::vector<Millis> times;
    std::vector<ColumnValues> columns;
};

/// Writes a segment into an existing folder as Druid does by default: format 9, Roaring bitmaps and LZ4. Every
/// column is a dimension, as in a table without roll-up. Throws kIo, or kInvalidInput for contents that do not agree.
void writeSegment(const SegmentContents& contents, const Path& folder);

}  // namespace henge
