#pragma once

#include "core/diagnosis/Fleet.h"

namespace henge {

struct AddedServers {
    Name tier;
    /// Of each; nothing for as much as the tier's largest server has.
    std::optional<int64_t> maxBytes;
    int64_t count = 1;

    bool operator==(const AddedServers&) const = default;
};

/// Any mix of changes. With none, a forecast tells what the Coordinator has yet to do.
struct Scenario {
    static constexpr int64_t kMaxAdded = 1000;

    /// Whole lists, by datasource or under the defaults' key.
    std::map<Name, std::vector<Rule>> rules;
    std::vector<Name> lost;
    std::vector<Name> drained;
    std::vector<AddedServers> added;
    /// The changes are made now, and time passes until then. No data arrives meanwhile.
    std::optional<Millis> date;

    bool changesServers() const { return !lost.empty() || !drained.empty() || !added.empty(); }

    RuleBook appliedTo(RuleBook book) const;
    /// Throws kInvalidInput for a server that is no Historical, or a new one of no known size.
    Fleet appliedTo(Fleet fleet) const;
};

}  // namespace henge
