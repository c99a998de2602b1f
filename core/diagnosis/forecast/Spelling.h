#pragma once

#include <string>
#include <vector>

namespace henge {

/// The one of `names` that `typed` is or most likely misspells; empty if none is near.
std::string intendedName(std::string_view typed, const std::vector<std::string>& names);

}  // namespace henge
