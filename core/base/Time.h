#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace henge {

/// Milliseconds since 1970 in UTC, or a length of time.
using Millis = int64_t;

inline constexpr Millis kSecond = 1000;
inline constexpr Millis kMinute = 60 * kSecond;
inline constexpr Millis kHour = 60 * kMinute;
inline constexpr Millis kDay = 24 * kHour;

/// Holds its start and not its end.
struct Interval {
    Millis start = 0;
    Millis end = 0;

    bool isEmpty() const { return end <= start; }
    bool contains(const Interval& other) const { return start <= other.start && other.end <= end; }
    bool overlaps(const Interval& other) const { return start < other.end && other.start < end; }
    Interval clippedTo(const Interval& other) const { return {std::max(start, other.start), std::min(end, other.end)}; }
    auto operator<=>(const Interval&) const = default;
};

/// Half of the range of a long, so that lengths do not overflow.
inline constexpr Interval kEternity{std::numeric_limits<Millis>::min() / 2, std::numeric_limits<Millis>::max() / 2};

/// An ISO 8601 period. Its calendar fields have no fixed length.
struct Period {
    int64_t years = 0;
    int64_t months = 0;
    int64_t weeks = 0;
    int64_t days = 0;
    int64_t hours = 0;
    int64_t minutes = 0;
    int64_t seconds = 0;
    int64_t millis = 0;

    Millis clockPart() const { return hours * kHour + minutes * kMinute + seconds * kSecond + millis; }
    bool operator==(const Period&) const = default;
};

Millis now();

/// Measures elapsed time on a clock that never jumps.
class Stopwatch {
public:
    Stopwatch();
    double elapsedMillis() const;

private:
    int64_t startNanos_;
};

// The parsers take ISO 8601 as Joda-Time does, with UTC as the default, and throw kInvalidInput.
Millis parseTime(std::string_view text);
Interval parseInterval(std::string_view text);
Period parsePeriod(std::string_view text);

/// "2024-01-01T00:00:00.000Z", or the same instant at an offset from UTC.
std::string formatTime(Millis time, Millis offset = 0);
std::string formatInterval(const Interval& interval);

/// Moves by calendar months, keeping the time of day and, where the month has it, the day.
Millis addMonths(Millis time, int64_t months);

/// Moves by a period in UTC, field by field and the largest first, as Joda-Time does. `sign` is 1 or -1.
Millis shifted(Millis time, const Period& period, int64_t sign);

/// Whole months since January 1970.
int64_t monthIndex(Millis time);

/// Sorted, without empty intervals, and with those that touch or overlap joined.
std::vector<Interval> condensed(std::vector<Interval> intervals);

}  // namespace henge
