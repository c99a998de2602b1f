#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/base/Properties.h"
#include "core/query/Query.h"

namespace henge {

/// How many queries may run at once.
struct QueryCapacity {
    int64_t total = 0;
    /// A lane that is not listed has no limit of its own.
    std::map<std::string, int64_t> lanes;
    /// The lane of a query that names none and has a negative priority; empty for none.
    std::string laneOfLowPriorities;
};

/// Druid's settings for the queries that a node answers.
struct QuerySettings {
    /// Throws kInvalidInput, naming the setting.
    explicit QuerySettings(const Properties& properties);

    /// Adds what the query leaves open. It is an object, and so is its context, if it has one.
    void applyDefaults(Json& query) const;

    /// 0 for none. Throws kInvalidContext if the query asks for more than is allowed.
    Millis timeoutOf(const QueryContext& context) const;

    QueryCapacity capacity;
    Millis defaultTimeout;
    std::optional<Millis> maxTimeout;
    Json defaultContext;
    /// Null for Druid's own.
    Json defaultAnalysisTypes;
};

}  // namespace henge
