#pragma once

#include <QString>
#include "core/base/TimeZone.h"

namespace henge {

// The zone in which the window tells when something happened. The times of data, such as a segment's interval, are
// always in UTC, as they are in Druid's ids and rules. Any thread may read it.

bool showsLocalTime();
/// GUI thread only. Every widget then gets a LocaleChange.
void setShowsLocalTime(bool isLocal);

const TimeZone& shownZone();
/// "UTC" or "local"
QString shownZoneName();

/// "2024-01-31 14:03:27 UTC", or with the local zone's offset after that.
QString shownMoment(Millis time);

}  // namespace henge
