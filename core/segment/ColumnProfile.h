#pragma once

#include <optional>
#include <string>

#include "core/segment/Smoosh.h"

namespace henge {

/// Each reads more of a string column than the one before.
enum class ProfileDepth : uint8_t { kType, kDictionary, kBitmaps };

/// What a column's headers tell, also where the engine cannot read its values.
struct ColumnProfile {
    /// As Druid spells it, such as "ARRAY<LONG>".
    std::string type;
    bool isMultiValue = false;
    /// True, too, where the format does not say.
    bool hasNulls = true;

    // From kDictionary on, for strings. Null counts as a value, and is the least.
    uint32_t cardinality = 0;
    std::optional<std::string> minValue;
    std::optional<std::string> maxValue;

    /// With kBitmaps: the bytes of all its rows' text. 0 if it has no bitmaps.
    int64_t numTextBytes = 0;
};

/// Throws kCorrupt, or kUnsupported with the name of the encoding.
ColumnProfile profileColumn(const Smoosh& files, std::string_view name, ProfileDepth depth);

/// The length of a column of numbers, in any encoding. Throws kCorrupt.
uint32_t countNumbers(Bytes file);

}  // namespace henge
