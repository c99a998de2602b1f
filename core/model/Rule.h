#pragma once

#include <map>
#include <string>
#include <vector>
#include "core/base/Json.h"
#include "core/base/Time.h"
#include "core/model/Name.h"

namespace henge {

/// One retention rule. It keeps the JSON that it came as, so that a type which Henge does not know survives an edit.
struct Rule {
    enum class Effect : uint8_t { kLoad, kDrop, kBroadcast, kUnknown };
    enum class Range : uint8_t { kForever, kInterval, kPeriod, kBeforePeriod };

    Effect effect = Effect::kUnknown;
    Range range = Range::kForever;
    Interval interval;
    Period period;
    bool includesFuture = true;
    /// A load rule that loads only what its matcher selects.
    bool isPartial = false;
    std::map<Name, int32_t> copiesByTier;
    Json json;

    /// Throws kInvalidInput.
    static Rule fromJson(const Json& json);

    /// The time that it covers when the Coordinator's clock shows `now`.
    Interval windowAt(Millis now) const;

    /// A drop rule needs the segment wholly inside its window; the others need only an overlap.
    bool matches(const Interval& segment, const Interval& window) const {
        return effect == Effect::kDrop ? window.contains(segment) : window.overlaps(segment);
    }

    /// "loadByPeriod P1M", "dropForever"
    std::string name() const;
};

/// Throws kInvalidInput, naming the rule by its number.
std::vector<Rule> rulesFromJson(const Json& list);

struct RuleBook {
    /// The defaults are here too, under `defaultsKey`.
    std::map<Name, std::vector<Rule>> byDataSource;
    Name defaultsKey{"_default"};

    /// Without the defaults; empty if it has none.
    const std::vector<Rule>& of(Name dataSource) const;
};

}  // namespace henge
