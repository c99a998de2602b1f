#pragma once

#include <string>
#include <string_view>

namespace henge {

/// Fills in ${env:NAME}, ${sys:NAME} and ${file:UTF-8:PATH}, each with an optional ":-fallback", as Druid does in its
/// settings. They nest, and $${ stands for ${. Throws kInvalidInput for one that has no value.
std::string withPlaceholdersFilled(std::string_view text);

}  // namespace henge
