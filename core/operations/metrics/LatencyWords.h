#pragma once

#include <array>
#include "core/monitor/metrics/LatencyReport.h"

namespace henge {

inline constexpr std::array kLatencyFeeds{LatencyFeed::kEmitter, LatencyFeed::kRequestLog, LatencyFeed::kPrometheus};

// As JSON spells them.
std::string_view keyOf(LatencyFeed feed);
std::string_view keyOf(Vantage vantage);
std::string_view keyOf(LatencyAccuracy accuracy);

// As people read them.
std::string_view titleOf(LatencyFeed feed);
std::string_view titleOf(Vantage vantage);
std::string_view titleOf(LatencyAccuracy accuracy);

/// The native query, indented, and without the ids and the deadline of its first run. Empty if it is not known.
std::string repeatableQuery(const ReportedQuery& query);

}  // namespace henge
