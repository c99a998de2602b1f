#include "core/base/TimeZone.h"

#include "core/base/Numbers.h"
#include "core/base/Result.h"

namespace henge {

std::optional<TimeZone> TimeZone::find(std::string_view name) {
    TimeZone result;
    if (name == "UTC" || name == "Etc/UTC") return result;
    if (name.starts_with('+') || name.starts_with('-')) {
        const auto midnight = attempt([&] { return parseTime(fmt::format("1970T00{}", name)); });
        if (!midnight) return std::nullopt;
        result.fixedOffset_ = -*midnight;
        return result;
    }
    // Abseil opens the name as a path, and takes "localtime" for this machine's zone.
    const bool isZoneName = !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && name.find('.') == std::string::npos;
    if (!isZoneName || !absl::LoadTimeZone(std::string(name), &result.zone_.emplace())) return std::nullopt;
    return result;
}

TimeZone TimeZone::local() {
    TimeZone result;
    result.zone_ = absl::LocalTimeZone();
    return result;
}

Millis TimeZone::offsetAt(Millis instant) const {
    return zone_ ? zone_->At(absl::FromUnixMillis(instant)).offset * kSecond : fixedOffset_;
}

Millis TimeZone::toInstant(Millis local) const {
    if (!zone_) return local - fixedOffset_;
    const absl::CivilSecond civil = absl::ToCivilSecond(absl::FromUnixMillis(local), absl::UTCTimeZone());
    return absl::ToUnixMillis(zone_->At(civil).pre) + floorMod(local, kSecond);
}

Millis TimeZone::toInstantNear(Millis local, Millis near) const {
    const Millis offset = offsetAt(near);
    return offsetAt(local - offset) == offset ? local - offset : toInstant(local);
}

}  // namespace henge
