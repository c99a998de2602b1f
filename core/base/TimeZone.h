#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string_view>

#include "core/base/Time.h"

namespace henge {

/// Converts between instants and wall-clock times, both counted in milliseconds. The default is UTC.
class TimeZone {
public:
    /// A name from the tz database, or an offset such as "+05:30".
    static std::optional<TimeZone> find(std::string_view name);

    /// This machine's.
    static TimeZone local();

    bool isFixed() const { return !zone_; }
    Millis offsetAt(Millis instant) const;
    Millis toLocal(Millis instant) const { return instant + offsetAt(instant); }

    /// A repeated time gives its first instant, and a skipped one moves forward.
    Millis toInstant(Millis local) const;

    /// The same, except that a repeated time keeps the offset of `near`.
    Millis toInstantNear(Millis local, Millis near) const;

private:
    std::optional<absl::TimeZone> zone_;
    Millis fixedOffset_ = 0;
};

}  // namespace henge
