#include "core/query/Granularity.h"

#include <array>

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/query/TypeNames.h"

namespace henge {

namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kNamedPeriods{{
    {"none", "PT0.001S"},
    {"second", "PT1S"},
    {"minute", "PT1M"},
    {"five_minute", "PT5M"},
    {"ten_minute", "PT10M"},
    {"fifteen_minute", "PT15M"},
    {"thirty_minute", "PT30M"},
    {"hour", "PT1H"},
    {"six_hour", "PT6H"},
    {"eight_hour", "PT8H"},
    {"day", "P1D"},
    {"week", "P1W"},
    {"month", "P1M"},
    {"quarter", "P3M"},
    {"year", "P1Y"},
}};

constexpr Millis kWeek = 7 * kDay;
constexpr Millis kFirstMonday = 4 * kDay;
constexpr Millis kTypicalMonth = 2'629'746 * kSecond;

Millis timeOf(const Json& json) { return json.isNumber() ? json.asInteger() : parseTime(json.asString()); }

Millis floorFrom(Millis origin, Millis length, Millis time) { return time - floorMod(time - origin, length); }

Millis typicalLengthOf(const Period& period) {
    return (12 * period.years + period.months) * kTypicalMonth + period.weeks * kWeek + period.days * kDay +
           period.clockPart();
}

}  // namespace

Granularity Granularity::parse(const Json& json) {
    Granularity result;
    if (json.isNull()) return result;
    const std::string name = json.isObject() ? json.optionalText("type").value_or("") : json.asString();
    const std::string type = asciiLower(name);
    if (type == "all") return result;
    result.isAll_ = false;
    const bool hasOrigin = json.has("origin");
    if (hasOrigin) result.origin_ = std::clamp(timeOf(json["origin"]), kEternity.start, kEternity.end);
    if (json.isObject() && type == "duration") {
        result.fixedLength_ = std::min(json.integer("duration"), kEternity.end);
        if (result.fixedLength_ <= 0) fail(ErrorCode::kInvalidInput, "A granularity's duration must be positive.");
        return result;
    }
    if (json.isObject() && type == "period") {
        result.period_ = parsePeriod(json.text("period"));
        // Druid takes a zone that it does not know as UTC.
        result.zone_ = TimeZone::find(json.optionalText("timeZone").value_or("UTC")).value_or(TimeZone());
    } else {
        const auto named = std::ranges::find(kNamedPeriods, type, [](const auto& entry) { return entry.first; });
        if (named == kNamedPeriods.end()) refuseType("granularity", name, "");
        result.period_ = parsePeriod(named->second);
    }

    const Period& period = result.period_;
    const std::array fields{period.years, period.months,  period.weeks,   period.days,
                            period.hours, period.minutes, period.seconds, period.millis};
    const auto numFields = std::ranges::count_if(fields, [](int64_t field) { return field > 0; });
    if (numFields == 0) fail(ErrorCode::kInvalidInput, "A granularity's period cannot be zero.");
    result.isCompound_ = numFields > 1;
    result.isOneUnit_ = numFields == 1 && std::ranges::max(fields) == 1 && !hasOrigin;
    if (!hasOrigin) result.origin_ = result.zone_.toInstant(0);

    const bool countsHours = numFields == 1 && period.hours > 0 && !result.isOneUnit_;
    if (result.zone_.isFixed() && period.years == 0 && period.months == 0 && !countsHours) {
        result.fixedLength_ = typicalLengthOf(period);
        if (result.isOneUnit_ && period.weeks == 1) result.origin_ += kFirstMonday;
    }
    return result;
}

Millis Granularity::add(Millis time, const Period& period, int64_t times) const {
    for (const int64_t months : {12 * period.years, period.months}) {
        if (months != 0) time = zone_.toInstant(addMonths(zone_.toLocal(time), months * times));
    }
    for (const int64_t days : {7 * period.weeks, period.days}) {
        if (days != 0) time = zone_.toInstant(zone_.toLocal(time) + days * times * kDay);
    }
    return time + period.clockPart() * times;
}

Millis Granularity::next(Millis start) const {
    if (isAll_) return kEternity.end;
    return fixedLength_ > 0 ? start + fixedLength_ : add(start, period_, 1);
}

bool Granularity::canDrift() const { return fixedLength_ == 0 && typicalLengthOf(period_) != period_.clockPart(); }

Millis Granularity::mergeKey(Millis start) const {
    const Millis key = canDrift() ? bucketStart(start) : start;
    if (key != start && !isOneUnit_) {
        fail(ErrorCode::kUnsupported,
             "Henge does not support a granularity whose buckets drift from its origin, as this one's do at {}.",
             formatTime(start));
    }
    return key;
}

Millis Granularity::stepTo(Millis start, Millis time) const {
    if (!canDrift()) return floorFrom(start, next(start) - start, time);
    for (Millis following = next(start); following <= time; following = next(start)) start = following;
    return start;
}

Millis Granularity::bucketStart(Millis time) const {
    if (isAll_) return kEternity.start;
    if (fixedLength_ > 0 && (isCompound_ || period_ == Period())) {
        const Millis offset = time % fixedLength_ - origin_ % fixedLength_;
        return time - (offset < 0 ? offset + fixedLength_ : offset);
    }
    if (fixedLength_ > 0) return floorFrom(origin_, fixedLength_, time);
    if (isOneUnit_) return floorToUnit(time);
    const Millis typicalLength = typicalLengthOf(period_);
    if (typicalLength == period_.clockPart()) return floorByClock(time);
    return isCompound_ ? floorCompound(time) : floorByCalendar(time, typicalLength);
}

Millis Granularity::floorToUnit(Millis time) const {
    const Millis local = zone_.toLocal(time);
    if (period_.clockPart() > 0) return time - floorMod(local, period_.clockPart());
    if (period_.days > 0) return zone_.toInstantNear(floorFrom(0, kDay, local), time);
    if (period_.weeks > 0) return zone_.toInstantNear(floorFrom(kFirstMonday, kWeek, local), time);
    return zone_.toInstantNear(addMonths(0, floorFrom(0, period_.years > 0 ? 12 : 1, monthIndex(local))), time);
}

Millis Granularity::floorByClock(Millis time) const {
    const Millis start = floorFrom(origin_, period_.clockPart(), time);
    if (isCompound_ || period_.hours == 0) return start;
    // Druid rounds several hours towards the origin, and corrects that only for an origin after 1970.
    if (time == start || origin_ > 0) return start;
    if (time < origin_) return start + period_.clockPart();
    return origin_ < 0 ? start - floorMod(zone_.toLocal(start), kHour) : start;
}

Millis Granularity::floorByCalendar(Millis time, Millis typicalLength) const {
    int64_t count = (time - origin_) / typicalLength;
    while (add(origin_, period_, count) > time) --count;
    while (add(origin_, period_, count + 1) <= time) ++count;
    return add(origin_, period_, count);
}

Millis Granularity::floorCompound(Millis time) const {
    // Steps do not commute at the ends of months, so they are taken one by one, as Druid takes them.
    if (std::abs(time - origin_) / typicalLengthOf(period_) > 1'000'000) {
        fail(ErrorCode::kOverBudget, "The granularity's origin is over a million periods from the data.");
    }
    Millis start = origin_;
    while (start > time) start = add(start, period_, -1);
    return start == origin_ ? stepTo(start, time) : start;
}

}  // namespace henge
