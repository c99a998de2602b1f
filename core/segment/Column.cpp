#include "core/segment/Column.h"

#include "core/base/JsonParser.h"

namespace henge {

namespace {

constexpr uint32_t kOldMultiValueFlag = 1;
constexpr uint32_t kMultiValueFlag = 2;
constexpr uint32_t kNoBitmapsFlag = 4;

struct Descriptor {
    std::string valueType;
    std::string partType;
    Json part;
};

Descriptor readDescriptor(ByteReader& reader) {
    const Bytes text = reader.sized();
    auto descriptor = attempt([&] {
        const Json json = parseJson(text);
        const Json::Array& parts = json.list("parts");
        const Json& part = parts.empty() ? json.required("part") : parts[0];
        return Descriptor{json.text("valueType"), part.text("type"), part};
    });
    if (!descriptor) fail(ErrorCode::kCorrupt, "its description is malformed");
    return std::move(*descriptor);
}

bool usesRoaring(const Json& part) { return part["bitmapSerdeFactory"]["type"] == "roaring"; }

void readStrings(ByteReader& reader, const Json& part, HotBudget& budget, Column& column) {
    if (reader.byte() != 2) fail(ErrorCode::kUnsupported, "uncompressed dictionary ids");
    const uint32_t flags = reader.int32();
    if (flags & kOldMultiValueFlag) fail(ErrorCode::kUnsupported, "the old multi-value format");
    if (reader.peek() == 0x7F && reader.take(2)[1] != 0) fail(ErrorCode::kUnsupported, "a front-coded dictionary");
    column.dictionary = Indexed(reader);

    std::optional<StoredValues> rowStarts;
    if (flags & kMultiValueFlag) {
        if (reader.byte() != 3) fail(ErrorCode::kCorrupt, "its multi-value header is malformed");
        rowStarts = StoredValues::readFullIds(reader);
        if (rowStarts->size() == 0) fail(ErrorCode::kCorrupt, "its multi-value header is malformed");
    }
    const StoredValues ids = StoredValues::readNarrowIds(reader);
    column.values = std::make_unique<Sequence>(ids, Bytes(), column.dictionary.size(), budget);
    if (rowStarts) column.rowStarts = std::make_unique<Sequence>(*rowStarts, Bytes(), ids.size() + 1, budget);

    if (!(flags & kNoBitmapsFlag) && usesRoaring(part)) {
        column.bitmaps = Indexed(reader);
        if (column.bitmaps->size() != column.dictionary.size()) fail(ErrorCode::kCorrupt, "it lacks some bitmaps");
    }
}

void readNumbers(ByteReader& reader, const Descriptor& descriptor, StoredValues::Kind kind, HotBudget& budget,
                 Column& column) {
    const bool isNullable = descriptor.partType.ends_with("V2");
    ByteReader values = isNullable ? ByteReader(reader.sized()) : reader;
    const StoredValues stored = StoredValues::readNumbers(values, kind);
    const Bytes nullBitmap = isNullable && !reader.atEnd() ? reader.sized() : Bytes();
    if (!nullBitmap.empty() && !usesRoaring(descriptor.part)) fail(ErrorCode::kUnsupported, "concise bitmaps");
    column.values = std::make_unique<Sequence>(stored, nullBitmap, 0, budget);
}

}  // namespace

std::string_view typeName(ValueType type) {
    constexpr std::array kNames{"STRING", "LONG", "FLOAT", "DOUBLE"};
    return kNames[static_cast<size_t>(type)];
}

std::unique_ptr<Column> readColumn(Bytes file, HotBudget& budget) {
    ByteReader reader(file);
    const Descriptor descriptor = readDescriptor(reader);
    const std::string& type = descriptor.partType;
    if (type == "null") return nullptr;
    if (type == "nestedCommonFormat") fail(ErrorCode::kUnsupported, "the \"auto\" and \"json\" column format");
    if (type == "complex") fail(ErrorCode::kUnsupported, "the type {}", declaredType(file));
    if (descriptor.part["byteOrder"] != "LITTLE_ENDIAN") fail(ErrorCode::kUnsupported, "big-endian values");

    auto column = std::make_unique<Column>();
    const auto isNumber = [&](const std::string& name, ValueType valueType, StoredValues::Kind kind) {
        if (type != name && type != name + "V2") return false;
        column->type = valueType;
        readNumbers(reader, descriptor, kind, budget, *column);
        return true;
    };
    if (type == "stringDictionary") {
        readStrings(reader, descriptor.part, budget, *column);
    } else if (!isNumber("long", ValueType::kLong, StoredValues::Kind::kLong) &&
               !isNumber("float", ValueType::kFloat, StoredValues::Kind::kFloat) &&
               !isNumber("double", ValueType::kDouble, StoredValues::Kind::kDouble)) {
        fail(ErrorCode::kUnsupported, "the column format \"{}\"", type);
    }
    return column;
}

std::string declaredType(Bytes file) {
    ByteReader reader(file);
    const Descriptor descriptor = readDescriptor(reader);
    const Json& part = descriptor.part;
    if (part["logicalType"].isString()) return part.text("logicalType");
    return part["typeName"].isString() ? "COMPLEX<" + part.text("typeName") + ">" : descriptor.valueType;
}

}  // namespace henge
