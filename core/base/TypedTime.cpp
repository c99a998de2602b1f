#include "core/base/TypedTime.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <array>
#include <span>
#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

using Words = std::span<const std::string>;

constexpr size_t kMaxTypedBytes = 200;

enum class Unit : uint8_t { kMilli, kSecond, kMinute, kHour, kDay, kWeek, kMonth, kYear };

Millis lengthOf(Unit unit) {
    return std::array{Millis{1}, kSecond, kMinute, kHour, kDay, 7 * kDay}[static_cast<size_t>(unit)];
}

Millis advanced(Millis time, Unit unit, int64_t count) {
    return unit >= Unit::kMonth ? addMonths(time, count * (unit == Unit::kYear ? 12 : 1))
                                : time + count * lengthOf(unit);
}

/// Weeks begin on Monday, and 1970 began on a Thursday.
Millis startOf(Millis time, Unit unit) {
    if (unit < Unit::kMonth) return time - floorMod(time + (unit == Unit::kWeek ? 3 * kDay : 0), lengthOf(unit));
    const int64_t month = monthIndex(time);
    return addMonths(0, unit == Unit::kYear ? month - floorMod(month, int64_t{12}) : month);
}

std::optional<Unit> unitNamed(std::string_view word) {
    constexpr auto kNames = std::to_array<std::pair<std::string_view, Unit>>({{"second", Unit::kSecond},
                                                                              {"sec", Unit::kSecond},
                                                                              {"minute", Unit::kMinute},
                                                                              {"min", Unit::kMinute},
                                                                              {"hour", Unit::kHour},
                                                                              {"h", Unit::kHour},
                                                                              {"day", Unit::kDay},
                                                                              {"d", Unit::kDay},
                                                                              {"week", Unit::kWeek},
                                                                              {"w", Unit::kWeek},
                                                                              {"month", Unit::kMonth},
                                                                              {"year", Unit::kYear}});
    if (word.ends_with('s')) word.remove_suffix(1);
    const auto name = std::ranges::find(kNames, word, &decltype(kNames)::value_type::first);
    return name == kNames.end() ? std::nullopt : std::optional(name->second);
}

/// From 0, by a start of at least three letters.
std::optional<int64_t> placeAmong(std::string_view word, std::initializer_list<std::string_view> names) {
    const auto* name =
        std::ranges::find_if(names, [&](std::string_view each) { return word.size() >= 3 && each.starts_with(word); });
    return name == names.end() ? std::nullopt : std::optional(name - names.begin());
}

std::optional<int64_t> monthNamed(std::string_view word) {
    return placeAmong(word, {"january", "february", "march", "april", "may", "june", "july", "august", "september",
                             "october", "november", "december"});
}

/// The digits at the start of a word, and the rest.
std::pair<std::optional<int64_t>, std::string_view> numberAndSuffix(std::string_view word) {
    const size_t length = std::min(word.find_first_not_of("0123456789"), word.size());
    return {length <= 6 ? parseLong(word.substr(0, length)) : std::nullopt, word.substr(length)};
}

/// Reads one time, in lower case and cut into words. It throws what the ISO parser throws.
class TimeReader {
public:
    TimeReader(const TimeZone& zone, Millis now) : zone_(zone), now_(now), localNow_(zone.toLocal(now)) {}

    std::optional<Interval> read(Words words) const {
        if (words.empty()) return std::nullopt;
        if (const auto relative = readRelative(words)) return relative;
        if (words.size() == 1 && words[0].size() >= 12 && words[0].size() <= 13) {
            if (const auto millis = parseLong(words[0])) return Interval{*millis, *millis + 1};
        }
        // A date, then perhaps a time of day.
        for (size_t numDateWords = std::min<size_t>(words.size(), 3) + 1; numDateWords-- > 0;) {
            const auto date = readDate(words.first(numDateWords));
            if (!date) continue;
            if (numDateWords == words.size()) return whole(date->first, date->second);
            const std::string clock = absl::StrJoin(words.subspan(numDateWords), "");
            // A number on its own could as well be a day.
            const bool isBareNumber = numDateWords == 0 && parseLong(clock);
            if (date->second == Unit::kDay && !isBareNumber) return readClock(date->first, clock);
        }
        return std::nullopt;
    }

    std::string dateOf(Millis instant) const { return formatBriefTime(startOf(zone_.toLocal(instant), Unit::kDay)); }

private:
    using Date = std::pair<Millis, Unit>;

    Interval whole(Millis local, Unit unit) const {
        const Millis start = zone_.toInstant(startOf(local, unit));
        return {start,
                unit < Unit::kDay ? start + lengthOf(unit) : zone_.toInstant(advanced(startOf(local, unit), unit, 1))};
    }

    /// "now", "last 3 days", "past 24h", "2 hours ago", "this month", "last week"
    std::optional<Interval> readRelative(Words words) const {
        if (words.size() == 1 && words[0] == "now") return Interval{now_, now_ + 1};
        const bool isAgo = words.back() == "ago";
        const bool isAhead = words[0] == "in";
        if (!isAgo && !isAhead && words[0] != "last" && words[0] != "past" && words[0] != "this") return std::nullopt;
        const std::string amount = absl::StrJoin(isAgo ? words.first(words.size() - 1) : words.subspan(1), "");
        const auto [count, unitName] = numberAndSuffix(amount);
        const std::optional<Unit> unit = unitNamed(unitName);
        if (!unit || (!count && unitName.size() < amount.size())) return std::nullopt;
        if (words[0] == "this") return count ? std::nullopt : std::optional(whole(localNow_, *unit));
        const int64_t steps = isAhead ? count.value_or(1) : -count.value_or(1);
        const Millis then =
            *unit < Unit::kDay ? advanced(now_, *unit, steps) : zone_.toInstant(advanced(localNow_, *unit, steps));
        if (isAgo || isAhead) return whole(zone_.toLocal(then), std::min(*unit, Unit::kDay));
        return count || words[0] == "past" || *unit <= Unit::kDay ? Interval{then, now_}
                                                                  : whole(zone_.toLocal(then), *unit);
    }

    std::optional<Date> readDate(Words words) const {
        const Millis today = startOf(localNow_, Unit::kDay);
        if (words.empty()) return Date{today, Unit::kDay};
        if (words.size() > 1 || monthNamed(words[0])) return readNamedMonth(words);
        const std::string& word = words[0];
        if (const auto day = placeAmong(word, {"yesterday", "today", "tomorrow"}))
            return Date{today + (*day - 1) * kDay, Unit::kDay};
        if (const auto day =
                placeAmong(word, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"})) {
            const Millis inThisWeek = startOf(today, Unit::kWeek) + *day * kDay;
            return Date{inThisWeek - (inThisWeek > today ? 7 * kDay : 0), Unit::kDay};
        }
        // Only with the year first, since 03/04/2024 is March to some and April to others.
        if (word.find_first_not_of("0123456789-./") != std::string::npos) return std::nullopt;
        const std::vector<std::string> parts = absl::StrSplit(word, absl::ByAnyChar("-./"));
        if (parts[0].size() != 4 || parts.size() > 3) return std::nullopt;
        return Date{parseTime(absl::StrJoin(parts, "-")),
                    std::array{Unit::kYear, Unit::kMonth, Unit::kDay}[parts.size() - 1]};
    }

    /// "5 march 2024", "mar 5th", "march 2024". Without a year, the latest that has begun.
    std::optional<Date> readNamedMonth(Words words) const {
        std::optional<int64_t> year;
        std::optional<int64_t> month;
        std::optional<int64_t> day;
        for (const std::string& word : words) {
            const auto [number, suffix] = numberAndSuffix(word);
            const bool isOrdinal = suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th";
            std::optional<int64_t>& field = !number ? month : word.size() == 4 && suffix.empty() ? year : day;
            if (field || (number && !suffix.empty() && !isOrdinal)) return std::nullopt;
            field = number ? number : monthNamed(word);
            if (!field) return std::nullopt;
        }
        if (!month) return std::nullopt;
        const auto in = [&](int64_t inYear) {
            return parseTime(fmt::format("{}-{}-{}", inYear, *month + 1, day.value_or(1)));
        };
        const int64_t thisYear = 1970 + monthIndex(localNow_) / 12;
        return Date{in(year                        ? *year
                       : in(thisYear) <= localNow_ ? thisYear
                                                   : thisYear - 1),
                    day ? Unit::kDay : Unit::kMonth};
    }

    /// "14", "14:30:05.250", "2pm", "14:30+02:00", "14:30utc"
    std::optional<Interval> readClock(Millis day, std::string text) const {
        if (text.starts_with("at")) text.erase(0, 2);
        const size_t length = std::min(text.find_first_not_of("0123456789:."), text.size());
        const std::string clock = text.substr(0, length);
        std::string suffix = text.substr(length);
        if (clock.empty()) return std::nullopt;
        Millis time = parseTime("1970T" + clock);
        if (suffix.starts_with("am") || suffix.starts_with("pm")) {
            if (time < kHour || time >= 13 * kHour) return std::nullopt;
            time = time % (12 * kHour) + (suffix[0] == 'p' ? 12 * kHour : 0);
            suffix.erase(0, 2);
        }
        const Unit unit = clock.find('.') != std::string::npos
                              ? Unit::kMilli
                              : std::array{Unit::kHour, Unit::kMinute, Unit::kSecond}[std::ranges::count(clock, ':')];
        if (suffix.empty()) return whole(day + time, unit);
        if (suffix.starts_with("utc")) suffix.erase(0, 3);
        const Millis start = day + time + parseTime("1970T00" + suffix);
        return Interval{start, start + lengthOf(unit)};
    }

    const TimeZone& zone_;
    Millis now_;
    Millis localNow_;
};

std::vector<std::string> wordsOf(std::string text) {
    for (size_t i = 1; i + 1 < text.size(); ++i) {
        if (text[i] == 't' && absl::ascii_isdigit(text[i - 1]) && absl::ascii_isdigit(text[i + 1])) text[i] = ' ';
    }
    return absl::StrSplit(text, absl::ByAnyChar(" ,\t\r\n"), absl::SkipEmpty());
}

std::optional<Interval> readRange(const std::string& text, const TimeReader& reader, Millis now) {
    const auto read = [&](const std::string& part) { return reader.read(wordsOf(part)); };
    if (text.starts_with("since ")) {
        const auto start = read(text.substr(6));
        return start ? std::optional(Interval{start->start, now}) : std::nullopt;
    }
    if (const size_t to = text.find(" to "); to != std::string::npos) {
        const auto first =
            read(text.substr(text.starts_with("from ") ? 5 : 0, to - (text.starts_with("from ") && to >= 5 ? 5 : 0)));
        const std::string rest = text.substr(to + 4);
        // In "yesterday 14:00 to 16:00" the day carries over.
        const bool isClockOnly = rest.find(':') <= 2 || (rest.size() <= 5 && rest.ends_with('m'));
        const auto last = first && isClockOnly ? read(reader.dateOf(first->start) + " " + rest) : read(rest);
        if (!first || !last) return std::nullopt;
        return Interval{first->start, last->end - last->start > kHour ? last->end : last->start};
    }
    const std::vector<std::string> ends = absl::StrSplit(text, absl::ByAnyChar("/_"));
    if (ends.size() != 2 || ends[1].size() <= 2) return read(text);
    const auto first = read(ends[0]);
    const auto last = read(ends[1]);
    if (first && ends[1].starts_with('p'))
        return parseInterval(formatTime(first->start) + "/" + absl::AsciiStrToUpper(ends[1]));
    return first && last ? std::optional(Interval{first->start, last->start}) : std::nullopt;
}

}  // namespace

Interval parseTypedRange(std::string_view text, const TimeZone& zone, Millis now) {
    const std::string plain = absl::StrReplaceAll(
        asciiLower(trimmed(text)),
        {{"\u00a0", " "}, {" - ", " to "}, {"\u2013", " to "}, {"..", " to "}, {" until ", " to "}});
    const auto range =
        attempt([&] {
            return text.size() > kMaxTypedBytes ? std::nullopt : readRange(plain, TimeReader(zone, now), now);
        }).value_or(std::nullopt);
    if (!range) {
        fail(ErrorCode::kInvalidInput,
             "\"{}\" is not a time. Write, for example, yesterday, last 3 days, 5 March 2024, 2024-03-05 14:00 or "
             "2024-03-01 to 2024-03-05.",
             shortened(text, 80));
    }
    if (range->isEmpty()) fail(ErrorCode::kInvalidInput, "\"{}\" does not end after it begins.", text);
    return *range;
}

TimeZone parseTypedZone(std::string_view name) {
    name = trimmed(name);
    const std::string lower = asciiLower(name);
    if (lower == "local") return TimeZone::local();
    if (lower == "utc" || lower == "z") return {};
    if (const auto zone = TimeZone::find(lower.starts_with("utc") ? name.substr(3) : name)) return *zone;
    fail(ErrorCode::kInvalidInput,
         "\"{}\" is not a time zone. Write UTC, local, a name such as Europe/Oslo, or an offset such as +05:30.",
         shortened(name, 80));
}

std::string formatRange(const Interval& range, const TimeZone& zone) {
    const auto shown = [&](Millis time) {
        return formatBriefTime(time <= kEternity.start || time >= kEternity.end ? time : zone.toLocal(time));
    };
    return shown(range.start) + " to " + shown(range.end);
}

}  // namespace henge
