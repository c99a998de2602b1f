#pragma once

#include "core/diagnosis/forecast/Forecast.h"
#include "core/diagnosis/forecast/RuleTimeline.h"
#include "core/operations/Connection.h"

namespace henge {

struct OutlookRequest {
    /// Empty for the defaults.
    Name dataSource;
    /// Nothing while they are unedited.
    std::optional<std::vector<Rule>> rules;
    Scenario whatIfs;
    std::optional<Millis> lookBack;
};

/// All that the rules page shows of a cluster.
struct Outlook {
    RuleBook book;
    /// The datasource, or the defaults' key.
    Name key;
    RuleTimeline timeline;
    Result<Forecast> forecast;
};

/// Blocks. It fails only if the rules are unknown.
Result<Outlook> lookAhead(Connection& connection, OutlookRequest request, const std::stop_token& stop);

}  // namespace henge
