#pragma once

#include <optional>
#include <set>
#include "core/base/Json.h"
#include "core/base/Time.h"
#include "core/model/Name.h"

namespace henge {

// What the Coordinator tells of its own work. The readers throw kInvalidInput.

struct DynamicConfig {
    bool isPaused = false;
    std::set<Name> decommissioning;
    std::set<Name> cloneTargets;
    bool hasSmartLoading = true;
    /// These four are as set; smart loading overrides them. A cap of 0 means none.
    int64_t queueCap = 0;
    int64_t throttleLimit = 0;
    int64_t maxMoves = 0;
    bool usesRoundRobin = true;
    /// How long a Coordinator leads before it marks overshadowed segments unused.
    Millis overshadowedGrace = 0;
    Json json;

    static DynamicConfig fromJson(const Json& json);
};

/// The runs that assign segments. Times are by the Coordinator's clock.
struct CoordinatorRuns {
    std::optional<Millis> lastStart;
    std::optional<Millis> lastEnd;
    Millis usualDuration = 0;

    static CoordinatorRuns fromJson(const Json& duties);
};

/// The latest entry of a history of rules or settings.
struct AuditEntry {
    Millis time = 0;
    std::string author;
    std::string comment;
    /// For rules, the datasource.
    std::string key;

    static std::optional<AuditEntry> latestIn(const Json& history);

    /// "at 2024-01-31 06:00 UTC by ana ("migration")"
    std::string describe() const;
};

/// A process's /status/properties, which lists only what was set. A value that cannot be read counts as unset.
class ProcessProperties {
public:
    explicit ProcessProperties(const Json& json) : json_(&json) {}

    std::string textOr(std::string_view key, std::string_view fallback) const;
    /// For a value that is itself JSON; null if unset.
    Json parsed(std::string_view key) const;
    /// For an ISO period.
    Millis durationOr(std::string_view key, Millis fallback) const;

private:
    const Json* json_;
};

}  // namespace henge
