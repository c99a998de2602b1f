#pragma once

#include "core/diagnosis/Fleet.h"

namespace henge {

struct RuleWarning {
    /// From 1, in the changed list; 0 if it is about no single rule.
    size_t ruleNumber = 0;
    std::string text;
};

/// What is probably not meant in one changed list, whatever segments there are.
std::vector<RuleWarning> reviewRules(const RuleBook& before, const RuleBook& after, Name dataSource, const Fleet& fleet,
                                     Millis now);

/// Says so if a datasource has no segments, and offers the nearest name that has.
std::optional<std::string> describeIfEmpty(Name dataSource, const ClusterSnapshot& snapshot);

/// For a tier that ends with no servers. If it has none in `fleet` either, this offers the nearest name that has.
std::string describeEmptyTier(Name tier, const Fleet& fleet);

}  // namespace henge
