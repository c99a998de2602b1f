#pragma once

#include "core/model/Rule.h"

namespace henge {

struct PlacedRule {
    const Rule* rule = nullptr;
    Interval window;
    /// From 1, in its own list.
    size_t number = 0;
    bool isDefault = false;

    /// "rule 2 (loadByPeriod P1M)", "default rule 1 (loadForever)"
    std::string title() const;
};

/// One datasource's rules and then the defaults, at one moment. The book must outlive it.
class RuleChain {
public:
    RuleChain(const RuleBook& book, Name dataSource, Millis now);

    /// The first that matches, or null. A rule of an unknown type counts as matching: what it does cannot be told.
    const PlacedRule* match(const Interval& segment) const;

    const std::vector<PlacedRule>& rules() const { return rules_; }

private:
    std::vector<PlacedRule> rules_;
};

}  // namespace henge
