#pragma once

#include <optional>
#include <string>
#include <vector>

namespace henge {

/// The name that `typed` is most likely a slip for: the same but for case and a few letters.
std::optional<std::string> nearestName(std::string_view typed, const std::vector<std::string>& names,
                                       std::optional<size_t> mostEdits = {});

}  // namespace henge
