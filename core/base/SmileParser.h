#pragma once

#include <string_view>

#include "core/base/Json.h"

namespace henge {

/// Reads one Smile document, header first. Binary becomes base64 text and a big number the nearest that `Json` holds,
/// as if the same document had come as JSON. Throws kMalformedJson with the offset of the fault.
Json parseSmile(std::string_view bytes);

}  // namespace henge
