#pragma once

#include <string>
#include <vector>
#include "core/base/Files.h"

namespace henge {

// For walks over very many files: a Path is slow to make, since it keeps each of its parts. These throw kIo.

bool pathExists(const std::string& path);

/// In no order.
std::vector<std::string> namesIn(const Path& folder);

}  // namespace henge
