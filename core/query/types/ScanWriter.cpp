#include "core/query/types/ScanWriter.h"

#include "core/query/read/BlockReader.h"

namespace henge {

namespace {

constexpr size_t kRowsPerChunk = 16384;

}  // namespace

/// One column's values for some rows. Each row has one, except in a multi-value column.
struct ScanWriter::Cells {
    std::vector<Value> values;
    std::vector<uint32_t> starts{0};

    void add(const Column* column, BlockReader& reader, uint32_t segmentRow) {
        const uint32_t block = segmentRow / kBlockRows;
        const uint32_t row = segmentRow % kBlockRows;
        if (column && column->isMultiValue()) {
            for (const uint32_t id : reader.idLists(*column, block)[row])
                values.push_back(stringValue(column->dictionary[id]));
        } else if (column) {
            values.push_back(valueAt(*column, reader.block(*column, block), row));
        }
        starts.push_back(values.size());
    }

    void write(ValueWriter& writer, size_t row) const {
        const std::span cell(values.begin() + starts[row], values.begin() + starts[row + 1]);
        if (cell.size() <= 1) return writeValue(writer, cell.empty() ? Value() : cell[0]);
        writer.beginArray();
        for (const Value& value : cell) writeValue(writer, value);
        writer.endArray();
    }
};

void ScanWriter::write(std::span<const ScanSource> sources, std::span<const ScanRow> rows) {
    const size_t numSkipped = std::min<size_t>(layout_.offset, rows.size());
    layout_.offset -= static_cast<int64_t>(numSkipped);
    numInBatch_ = (numInBatch_ + numSkipped) % layout_.batchSize;
    for (size_t begin = numSkipped; begin < rows.size(); begin += kRowsPerChunk) {
        execution_.check();
        writeChunk(sources, rows.subspan(begin, std::min(kRowsPerChunk, rows.size() - begin)));
    }
}

void ScanWriter::writeChunk(std::span<const ScanSource> sources, std::span<const ScanRow> rows) {
    size_t numColumns = 0;
    for (const ScanSource& source : sources) numColumns = std::max(numColumns, source.columns.size());
    std::vector<Cells> cells(numColumns);
    execution_.pool.forEach(numColumns, [&](size_t index) {
        std::vector<BlockReader> readers(sources.size());
        for (size_t i = 0; i < rows.size();) {
            const uint32_t current = rows[i].source;
            const ScanSource& source = sources[current];
            const Column* column = index < source.columns.size() ? source.columns[index] : nullptr;
            source.segment->guarded([&] {
                for (; i < rows.size() && rows[i].source == current; ++i)
                    cells[index].add(column, readers[current], rows[i].row);
            });
        }
    });

    for (size_t i = 0; i < rows.size(); ++i) {
        const ScanSource& source = sources[rows[i].source];
        if (!isBatchOpen_) beginBatch(source);
        layout_.isCompact ? writer_.beginArray() : writer_.beginObject();
        for (size_t index = 0; index < source.names.size(); ++index) {
            if (!layout_.isCompact) writer_.key(source.names[index]);
            cells[index].write(writer_, i);
        }
        layout_.isCompact ? writer_.endArray() : writer_.endObject();
        if (++numInBatch_ == layout_.batchSize) endBatch();
    }
}

void ScanWriter::beginBatch(const ScanSource& source) {
    writer_.beginObject();
    writer_.key("segmentId");
    layout_.mixesSegments ? writer_.null() : writer_.string(source.slice->segmentId);
    writer_.key("columns");
    writer_.beginArray();
    for (const std::string& name : source.names) writer_.string(name);
    writer_.endArray();
    writer_.key("rowSignature");
    writer_.beginArray();
    for (size_t i = 0; i < source.names.size(); ++i) {
        writer_.beginObject();
        writer_.key("name");
        writer_.string(source.names[i]);
        const auto type = source.columns[i] ? std::string(typeName(source.columns[i]->type))
                                            : source.segment->declaredTypeOf(source.names[i]);
        if (type) {
            writer_.key("type");
            writer_.string(*type);
        }
        writer_.endObject();
    }
    writer_.endArray();
    writer_.key("events");
    writer_.beginArray();
    isBatchOpen_ = true;
}

void ScanWriter::endBatch() {
    if (isBatchOpen_) {
        writer_.endArray();
        writer_.endObject();
    }
    isBatchOpen_ = false;
    numInBatch_ = 0;
}

}  // namespace henge
