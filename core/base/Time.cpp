#include "core/base/Time.h"

#include <absl/time/civil_time.h>
#include <fmt/compile.h>

#include <array>
#include <chrono>

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr absl::CivilDay kEpochDay(1970, 1, 1);

absl::CivilDay dayOf(Millis time) { return kEpochDay + (time - floorMod(time, kDay)) / kDay; }

int64_t steadyNanos() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

class IsoScanner {
public:
    IsoScanner(std::string_view text, std::string_view what) : whole_(text), rest_(text), what_(what) {}

    bool atEnd() const { return rest_.empty(); }
    bool atDigit() const { return !atEnd() && rest_[0] >= '0' && rest_[0] <= '9'; }

    bool take(char wanted) {
        if (atEnd() || std::toupper(static_cast<unsigned char>(rest_[0])) != wanted) return false;
        rest_.remove_prefix(1);
        return true;
    }

    int64_t number(int maxDigits, int64_t low, int64_t high) {
        require(atDigit());
        int64_t value = 0;
        for (; maxDigits > 0 && atDigit(); --maxDigits, rest_.remove_prefix(1)) value = value * 10 + (rest_[0] - '0');
        require(value >= low && value <= high);
        return value;
    }

    /// The share of `unit` that a decimal fraction, if one comes next, stands for.
    Millis fractionOf(Millis unit) {
        if (!take('.') && !take(',')) return 0;
        require(atDigit());
        int64_t billionths = 0;
        for (int64_t place = 100'000'000; atDigit(); place /= 10) billionths += place * number(1, 0, 9);
        return billionths * unit / 1'000'000'000;
    }

    Millis timeOfDay() {
        Millis time = number(2, 0, 23) * kHour;
        if (!take(':')) return time + fractionOf(kHour);
        time += number(2, 0, 59) * kMinute;
        if (!take(':')) return time + fractionOf(kMinute);
        time += number(2, 0, 59) * kSecond;
        return time + fractionOf(kSecond);
    }

    Millis offset() {
        if (atEnd() || take('Z')) return 0;
        const bool isNegative = take('-');
        require(isNegative || take('+'));
        Millis offset = number(2, 0, 23) * kHour;
        if (take(':') || atDigit()) offset += number(2, 0, 59) * kMinute;
        if (take(':') || atDigit()) offset += number(2, 0, 59) * kSecond;
        return isNegative ? -offset : offset;
    }

    void require(bool condition) const {
        if (!condition) fail(ErrorCode::kInvalidInput, "\"{}\" is not an ISO 8601 {}.", shortened(whole_, 80), what_);
    }

private:
    std::string_view whole_;
    std::string_view rest_;
    std::string_view what_;
};

}  // namespace

Millis shifted(Millis time, const Period& period, int64_t sign) {
    time = addMonths(addMonths(time, sign * 12 * period.years), sign * period.months);
    return time + sign * ((7 * period.weeks + period.days) * kDay + period.clockPart());
}

Millis now() {
    using namespace std::chrono;
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

Stopwatch::Stopwatch() : startNanos_(steadyNanos()) {}

double Stopwatch::elapsedMillis() const { return static_cast<double>(steadyNanos() - startNanos_) / 1e6; }

Millis parseTime(std::string_view text) {
    IsoScanner scanner(text, "time, such as 2024-01-31 or 2024-01-31T12:00:00Z");
    const int64_t sign = scanner.take('-') ? -1 : 1;
    if (sign > 0) scanner.take('+');
    const int64_t year = sign * scanner.number(9, 0, 146'200'000);
    const bool hasMonth = scanner.take('-');
    const int64_t month = hasMonth ? scanner.number(2, 1, 12) : 1;
    const int64_t dayOfMonth = hasMonth && scanner.take('-') ? scanner.number(2, 1, 31) : 1;
    const absl::CivilDay day(year, month, dayOfMonth);
    scanner.require(day.day() == dayOfMonth);
    Millis time = (day - kEpochDay) * kDay;
    if (scanner.take('T')) {
        if (scanner.atDigit()) time += scanner.timeOfDay();
        time -= scanner.offset();
    }
    scanner.require(scanner.atEnd());
    return time;
}

Period parsePeriod(std::string_view text) {
    IsoScanner scanner(text, "period, such as P1D or PT15M");
    scanner.require(scanner.take('P') && !scanner.atEnd());
    Period period;
    bool isClock = false;
    while (!scanner.atEnd()) {
        isClock = isClock || scanner.take('T');
        const int64_t count = scanner.number(9, 0, 999'999'999);
        const Millis fraction = scanner.fractionOf(kSecond);
        const auto field = [&](char unit, int64_t& target) {
            const bool matches = scanner.take(unit);
            if (matches) target = count;
            return matches;
        };
        if (isClock && field('S', period.seconds)) {
            period.millis = fraction;
        } else if (isClock) {
            scanner.require(fraction == 0 && (field('H', period.hours) || field('M', period.minutes)));
        } else {
            scanner.require(fraction == 0 && (field('Y', period.years) || field('M', period.months) ||
                                              field('W', period.weeks) || field('D', period.days)));
        }
    }
    scanner.require(period.years < 1'000'000);
    return period;
}

Interval parseInterval(std::string_view text) {
    const auto parts = split(text, '/');
    IsoScanner(text, "interval, such as 2024-01-01/2024-02-01").require(parts.size() == 2);
    const auto isPeriod = [](std::string_view part) { return part.starts_with('P') || part.starts_with('p'); };
    Interval interval;
    if (isPeriod(parts[0])) {
        interval.end = parseTime(parts[1]);
        interval.start = shifted(interval.end, parsePeriod(parts[0]), -1);
    } else {
        interval.start = parseTime(parts[0]);
        interval.end = isPeriod(parts[1]) ? shifted(interval.start, parsePeriod(parts[1]), 1) : parseTime(parts[1]);
    }
    if (interval.end < interval.start) fail(ErrorCode::kInvalidInput, "The interval {} ends before it starts.", text);
    return interval;
}

std::string formatTime(Millis time, Millis offset) {
    time += offset;
    const absl::CivilDay day = dayOf(time);
    const Millis clock = floorMod(time, kDay);
    // Results hold a timestamp a row, and this is several times faster than one format string.
    std::array<char, 48> text;
    char* end = fmt::format_to(text.data(), FMT_COMPILE("{}{:04}"), day.year() < 0 ? "-" : "", std::abs(day.year()));
    const auto field = [&](char before, uint32_t value) {
        *end++ = before;
        *end++ = static_cast<char>('0' + value / 10);
        *end++ = static_cast<char>('0' + value % 10);
    };
    field('-', day.month());
    field('-', day.day());
    field('T', clock / kHour);
    field(':', clock / kMinute % 60);
    field(':', clock / kSecond % 60);
    field('.', clock % kSecond / 10);
    *end++ = static_cast<char>('0' + clock % 10);
    if (offset == 0) {
        *end++ = 'Z';
    } else {
        field(offset < 0 ? '-' : '+', std::abs(offset) / kHour);
        field(':', std::abs(offset) / kMinute % 60);
        if (offset % kMinute != 0) field(':', std::abs(offset) / kSecond % 60);
    }
    return {text.data(), end};
}

std::string formatInterval(const Interval& interval) {
    return formatTime(interval.start) + "/" + formatTime(interval.end);
}

Millis addMonths(Millis time, int64_t months) {
    const absl::CivilDay day = dayOf(time);
    const absl::CivilMonth month = absl::CivilMonth(day) + months;
    const absl::CivilDay moved = std::min(absl::CivilDay(month) + (day.day() - 1), absl::CivilDay(month + 1) - 1);
    return time + (moved - day) * kDay;
}

int64_t monthIndex(Millis time) { return absl::CivilMonth(dayOf(time)) - absl::CivilMonth(kEpochDay); }

std::vector<Interval> condensed(std::vector<Interval> intervals) {
    std::ranges::sort(intervals);
    std::vector<Interval> joined;
    for (const Interval& interval : intervals) {
        if (interval.isEmpty()) continue;
        if (!joined.empty() && interval.start <= joined.back().end) {
            joined.back().end = std::max(joined.back().end, interval.end);
        } else {
            joined.push_back(interval);
        }
    }
    return joined;
}

}  // namespace henge
