#include "core/segment/ColumnDescriptor.h"

#include "core/base/JsonParser.h"

namespace henge {

ColumnDescriptor ColumnDescriptor::read(ByteReader& reader) {
    const Bytes text = reader.sized();
    auto descriptor = attempt([&] {
        const Json json = parseJson(text);
        const Json::Array& parts = json.list("parts");
        const Json& part = parts.empty() ? json.required("part") : parts[0];
        return ColumnDescriptor{json.text("valueType"), part.text("type"), part};
    });
    if (!descriptor) fail(ErrorCode::kCorrupt, "its description is malformed");
    return std::move(*descriptor);
}

std::string ColumnDescriptor::typeSignature() const {
    if (part["logicalType"].isString()) return part.text("logicalType");
    return part["typeName"].isString() ? "COMPLEX<" + part.text("typeName") + ">" : valueType;
}

}  // namespace henge
