#include "core/diagnosis/forecast/Spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include "core/base/Text.h"

namespace henge {

namespace {

size_t editDistance(std::string_view left, std::string_view right) {
    std::vector<size_t> costs(right.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : left) {
        size_t diagonal = costs[0]++;
        for (size_t at = 1; at < costs.size(); ++at) {
            const size_t cost = std::min({costs[at] + 1, costs[at - 1] + 1, diagonal + (letter != right[at - 1])});
            diagonal = std::exchange(costs[at], cost);
        }
    }
    return costs.back();
}

}  // namespace

std::string intendedName(std::string_view typed, const std::vector<std::string>& names) {
    std::string nearest;
    size_t least = SIZE_MAX;
    for (const std::string& name : names) {
        if (name == typed) return name;
        const size_t distance = editDistance(asciiLower(typed), asciiLower(name));
        if (distance >= least || distance > std::max<size_t>(name.size() / 4, 2)) continue;
        nearest = name;
        least = distance;
    }
    return nearest;
}

}  // namespace henge
