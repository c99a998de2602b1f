#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/Time.h"

namespace henge {

// Quantities as people read them, the same in messages, the window and the command line.

/// "1.4 GiB"
std::string formatBytes(int64_t numBytes);

/// "1,234,567"
std::string formatCount(int64_t count);

/// "1 segment", "1,200 segments"
std::string countOf(int64_t count, std::string_view noun);

/// "a", "a and b", "a, b, c and 4 more"
std::string listed(const std::vector<std::string>& names);

/// "0.42 ms", "23 ms", "1.2 s"
std::string formatDuration(double millis);

/// "8 s", "5 min", "3 h"
std::string formatAge(Millis age);

/// In UTC, and no finer than needed: "2024-01-31", "2024-01-31 06:00".
std::string formatBriefTime(Millis time);

}  // namespace henge
