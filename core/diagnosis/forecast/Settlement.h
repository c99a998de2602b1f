#pragma once

#include <tuple>
#include "core/diagnosis/forecast/Forecast.h"
#include "core/diagnosis/forecast/Rulings.h"

namespace henge {

/// Where the Coordinator's runs come to rest.
struct Settlement {
    enum class Presence : uint8_t { kAbsent, kAbsentUntilLoaded, kThroughout };
    /// Datasource, tier and reason.
    using ShortfallKey = std::tuple<Name, Name, Unplaced::Reason>;

    /// For each row.
    std::vector<Presence> presence;
    std::map<Name, TierWork> work;
    std::map<ShortfallKey, Holding> shortfalls;
    std::map<Name, int64_t> endBytes;
};

/// Copies on servers that `fleet` lacks are gone. Queues, throttles and failing loads only delay the end, and are
/// left out. A copy goes to the server with the most room, the newest segments first.
Settlement settle(const std::vector<const SegmentRow*>& rows, const Rulings& rulings, const Fleet& fleet);

}  // namespace henge
