#include "core/diagnosis/forecast/TypedScenario.h"

#include "core/base/Numbers.h"
#include "core/base/Properties.h"
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/Rulings.h"

namespace henge {

AddedServers parseAddedServers(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    const std::optional<int64_t> count = parts.size() > 1 ? parseLong(trimmed(parts[1])) : 1;
    const std::optional<int64_t> maxBytes = parts.size() > 2 ? parseByteSize(trimmed(parts[2])) : std::nullopt;
    if (parts.empty() || trimmed(parts[0]).empty() || parts.size() > 3 || !count ||
        (parts.size() == 3 && maxBytes.value_or(0) <= 0))
        fail(ErrorCode::kInvalidInput, "\"{}\" is not TIER[:COUNT[:SIZE]], such as hot:2:500GiB.", text);
    return {Name(trimmed(parts[0])), maxBytes, *count};
}

Millis parseComingDate(std::string_view text, Millis now) {
    text = trimmed(text);

    if (text.starts_with('P')) return after(now, parsePeriod(text));
    const Result<Interval> range = attempt([&] { return parseTypedRange(text, {}, now); });
    if (!range) fail(ErrorCode::kInvalidInput, "\"{}\" is not a date, such as 2031-01-31 or \"in 3 months\".", text);
    if (range->end < now)
        fail(ErrorCode::kInvalidInput, "{} is in the past; a preview looks ahead.", formatBriefTime(range->start));
    return std::max(range->start, now);
}

}  // namespace henge
