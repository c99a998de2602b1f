#pragma once

#include <string>

#include "core/base/Json.h"
#include "core/segment/Bytes.h"

namespace henge {

/// The JSON at the head of a column's file, which says how the rest is stored.
struct ColumnDescriptor {
    // The flags of a "stringDictionary" part.
    static constexpr uint32_t kOldMultiValueFlag = 1;
    static constexpr uint32_t kMultiValueFlag = 2;
    static constexpr uint32_t kNoBitmapsFlag = 4;

    /// Throws kCorrupt.
    static ColumnDescriptor read(ByteReader& reader);

    /// As Druid spells it, such as "COMPLEX<hyperUnique>".
    std::string typeSignature() const;
    bool usesRoaring() const { return part["bitmapSerdeFactory"]["type"] == "roaring"; }
    /// Whether it is a column of numbers that a bitmap of nulls may follow.
    bool isNullableNumber() const { return partType.ends_with("V2"); }

    std::string valueType;
    std::string partType;
    Json part;
};

}  // namespace henge
