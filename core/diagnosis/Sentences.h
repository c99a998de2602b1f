#pragma once

#include <string>
#include "core/base/Units.h"
#include "core/model/Name.h"

namespace henge {

// Small parts of the sentences in evidence and fixes.

std::string capitalized(std::string text);

/// In double quotes, and cut if it is very long.
std::string quoted(Name name);

/// The first line of another program's message, in double quotes, as the end of a sentence.
std::string quotation(std::string_view message);

/// "2024-01-31 06:00:05 UTC"
std::string formatMoment(Millis time);

/// "a, b, c and 4 more", from what `describe` makes of each item.
template <class Range, class Describe>
std::string listOf(const Range& items, Describe describe) {
    std::vector<std::string> names;
    for (const auto& item : items) names.push_back(describe(item));  // NOLINT(performance-inefficient-vector-operation)
    return listed(names);
}

template <class Range>
std::string listOf(const Range& names) {
    return listOf(names, [](Name name) { return name.str(); });
}

}  // namespace henge
