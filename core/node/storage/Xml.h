#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace henge {

// Enough XML for AWS's answers, whose elements of interest have no attributes and never nest in themselves.

/// What each element of this name holds, as it is written.
std::vector<std::string_view> xmlElements(std::string_view xml, std::string_view name);

/// The text of the first element of this name; empty if there is none.
std::string xmlText(std::string_view xml, std::string_view name);

}  // namespace henge
