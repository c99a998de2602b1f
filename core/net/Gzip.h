#pragma once

#include <string>

#include "core/base/Result.h"

namespace henge {

/// Inflates bytes that start as gzip does, and returns others as they are. Errors: kCorrupt, kOverBudget.
Result<std::string> inflatedIfGzip(std::string bytes, size_t maxBytes);

/// Compresses for speed more than for size.
std::string gzipped(std::string_view text);

}  // namespace henge
