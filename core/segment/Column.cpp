#include "core/segment/Column.h"

#include "core/segment/ColumnDescriptor.h"

namespace henge {

namespace {

void readStrings(ByteReader& reader, const ColumnDescriptor& descriptor, HotBudget& budget, Column& column) {
    if (reader.byte() != 2) fail(ErrorCode::kUnsupported, "uncompressed dictionary ids");
    const uint32_t flags = reader.int32();
    if (flags & ColumnDescriptor::kOldMultiValueFlag) fail(ErrorCode::kUnsupported, "the old multi-value format");
    if (reader.peek() == 0x7F && reader.take(2)[1] != 0) fail(ErrorCode::kUnsupported, "a front-coded dictionary");
    column.dictionary = Indexed(reader);

    std::optional<StoredValues> rowStarts;
    if (flags & ColumnDescriptor::kMultiValueFlag) {
        if (reader.byte() != 3) fail(ErrorCode::kCorrupt, "its multi-value header is malformed");
        rowStarts = StoredValues::readFullIds(reader);
        if (rowStarts->size() == 0) fail(ErrorCode::kCorrupt, "its multi-value header is malformed");
    }
    const StoredValues ids = StoredValues::readNarrowIds(reader);
    column.values = std::make_unique<Sequence>(ids, Bytes(), column.dictionary.size(), budget);
    if (rowStarts) column.rowStarts = std::make_unique<Sequence>(*rowStarts, Bytes(), ids.size() + 1, budget);

    column.isIndexed = !(flags & ColumnDescriptor::kNoBitmapsFlag);
    if (column.isIndexed && descriptor.usesRoaring()) {
        column.bitmaps = Indexed(reader);
        if (column.bitmaps->size() != column.dictionary.size()) fail(ErrorCode::kCorrupt, "it lacks some bitmaps");
    }
}

void readNumbers(ByteReader& reader, const ColumnDescriptor& descriptor, StoredValues::Kind kind, HotBudget& budget,
                 Column& column) {
    const bool isNullable = descriptor.isNullableNumber();
    ByteReader values = isNullable ? ByteReader(reader.sized()) : reader;
    const StoredValues stored = StoredValues::readNumbers(values, kind);
    const Bytes nullBitmap = isNullable && !reader.atEnd() ? reader.sized() : Bytes();
    if (!nullBitmap.empty() && !descriptor.usesRoaring()) fail(ErrorCode::kUnsupported, "concise bitmaps");
    column.values = std::make_unique<Sequence>(stored, nullBitmap, 0, budget);
}

}  // namespace

std::string_view typeName(ValueType type) {
    constexpr std::array kNames{"STRING", "LONG", "FLOAT", "DOUBLE"};
    return kNames[static_cast<size_t>(type)];
}

std::unique_ptr<Column> readColumn(Bytes file, HotBudget& budget) {
    ByteReader reader(file);
    const ColumnDescriptor descriptor = ColumnDescriptor::read(reader);
    const std::string& type = descriptor.partType;
    if (type == "null") return nullptr;
    if (type == "nestedCommonFormat") fail(ErrorCode::kUnsupported, "the \"auto\" and \"json\" column format");
    if (type == "complex") fail(ErrorCode::kUnsupported, "the type {}", descriptor.typeSignature());
    if (descriptor.part["byteOrder"] != "LITTLE_ENDIAN") fail(ErrorCode::kUnsupported, "big-endian values");

    auto column = std::make_unique<Column>();
    const auto isNumber = [&](const std::string& name, ValueType valueType, StoredValues::Kind kind) {
        if (type != name && type != name + "V2") return false;
        column->type = valueType;
        readNumbers(reader, descriptor, kind, budget, *column);
        return true;
    };
    if (type == "stringDictionary") {
        readStrings(reader, descriptor, budget, *column);
    } else if (!isNumber("long", ValueType::kLong, StoredValues::Kind::kLong) &&
               !isNumber("float", ValueType::kFloat, StoredValues::Kind::kFloat) &&
               !isNumber("double", ValueType::kDouble, StoredValues::Kind::kDouble)) {
        fail(ErrorCode::kUnsupported, "the column format \"{}\"", type);
    }
    return column;
}

std::string declaredType(Bytes file) {
    ByteReader reader(file);
    return ColumnDescriptor::read(reader).typeSignature();
}

}  // namespace henge
