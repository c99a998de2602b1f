#include "core/diagnosis/RuleChain.h"

#include <fmt/core.h>

namespace henge {

std::string PlacedRule::title() const {
    return fmt::format("{}rule {} ({})", isDefault ? "default " : "", number, rule->name());
}

RuleChain::RuleChain(const RuleBook& book, Name dataSource, Millis now) {
    const auto append = [&](Name key) {
        size_t number = 0;
        for (const Rule& rule : book.of(key))
            rules_.push_back({&rule, rule.windowAt(now), ++number, key == book.defaultsKey});
    };
    if (dataSource != book.defaultsKey) append(dataSource);
    append(book.defaultsKey);
}

const PlacedRule* RuleChain::match(const Interval& segment) const {
    for (const PlacedRule& each : rules_) {
        if (each.rule->matches(segment, each.window)) return &each;
    }
    return nullptr;
}

}  // namespace henge
