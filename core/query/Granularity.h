#pragma once

#include <optional>

#include "core/base/Json.h"
#include "core/base/TimeZone.h"

namespace henge {

/// Cuts time into buckets as Druid does. The default is "all": one bucket.
class Granularity {
public:
    /// Null means "all".
    static Granularity parse(const Json& json);

    bool isAll() const { return isAll_; }
    const TimeZone& zone() const { return zone_; }

    /// Before 1970, Druid's rounding can give a start after `time`, and it then leaves out the rows in between.
    Millis bucketStart(Millis time) const;
    /// The start of the bucket after the one that starts at `start`.
    Millis next(Millis start) const;

    /// The bucket that holds `time`, reached from the one at `start` by steps of `next`, as Druid's scans reach it.
    Millis stepTo(Millis start, Millis time) const;
    /// Whether such steps can miss `bucketStart`, as they do after a day that has no midnight.
    bool canDrift() const;
    /// What a bucket that was reached by steps is merged under.
    Millis mergeKey(Millis start) const;

private:
    Millis add(Millis time, const Period& period, int64_t times) const;
    Millis floorByCalendar(Millis time, Millis typicalLength) const;
    Millis floorToUnit(Millis time) const;
    Millis floorByClock(Millis time) const;
    Millis floorCompound(Millis time) const;

    bool isAll_ = true;
    Period period_;
    TimeZone zone_;
    Millis origin_ = 0;
    /// The period is one year, month, week, day, hour, minute or second, with no origin given.
    bool isOneUnit_ = false;
    bool isCompound_ = false;
    /// Set when every bucket has this length and is counted from the origin.
    Millis fixedLength_ = 0;
};

}  // namespace henge
