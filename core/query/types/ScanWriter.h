#pragma once

#include <span>
#include <vector>

#include "core/query/Execution.h"
#include "core/query/Value.h"

namespace henge {

/// A slice that a scan has opened, with the columns that it gives.
struct ScanSource {
    const SegmentSlice* slice;
    std::shared_ptr<const SegmentReader> segment;
    std::vector<std::string> names;
    /// Null for a column that has no values here.
    std::vector<const Column*> columns;
};

struct ScanRow {
    uint32_t source;
    uint32_t row;
};

struct ScanLayout {
    /// Rows as arrays, or else as objects.
    bool isCompact = false;
    size_t batchSize = 0;
    /// A batch may hold rows of several segments, and so names none.
    bool mixesSegments = false;
    /// Leading rows that count towards their batches but are not written.
    int64_t offset = 0;
};

/// Fetches the chosen rows a column a thread, and writes them in Druid's batches.
class ScanWriter {
public:
    ScanWriter(ScanLayout layout, const Execution& execution, ValueWriter& writer)
        : layout_(layout), execution_(execution), writer_(writer) {}

    void write(std::span<const ScanSource> sources, std::span<const ScanRow> rows);
    void endBatch();

private:
    struct Cells;

    void writeChunk(std::span<const ScanSource> sources, std::span<const ScanRow> rows);
    void beginBatch(const ScanSource& source);

    ScanLayout layout_;
    const Execution& execution_;
    ValueWriter& writer_;
    size_t numInBatch_ = 0;
    bool isBatchOpen_ = false;
};

}  // namespace henge
