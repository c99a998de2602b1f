#pragma once

#include <string_view>
#include "core/base/TimeZone.h"

namespace henge {

/// Reads a time or a range as people type it, in `zone` unless it names an offset of its own. A time stands for the
/// whole unit that it names, so "2024-03" is a month and "2024-03-05 14:00" a minute. Throws kInvalidInput.
///
///     yesterday    yesterday 14:00    last 3 days    2 hours ago    5 March 2024    2024-03-05 14:30
///     2024-03-01/2024-03-05 (the end is left out, as in Druid)      2024-03-01 to 2024-03-05 (it is included)
Interval parseTypedRange(std::string_view text, const TimeZone& zone, Millis now);

/// "UTC", "local", a name from the tz database, or an offset. Throws kInvalidInput.
TimeZone parseTypedZone(std::string_view name);

/// "2024-03-05 to 2024-03-06", on the clocks of `zone`.
std::string formatRange(const Interval& range, const TimeZone& zone = {});

}  // namespace henge
