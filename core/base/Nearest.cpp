#include "core/base/Nearest.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr size_t kMaxComparedBytes = 256;

size_t editDistance(std::string_view left, std::string_view right) {
    std::vector<size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : left) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i)
            diagonal =
                std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter != right[i - 1])}));
    }
    return row.back();
}

}  // namespace

std::optional<std::string> nearestName(std::string_view typed, const std::vector<std::string>& names,
                                       std::optional<size_t> mostEdits) {
    const std::string lower = asciiLower(typed.substr(0, kMaxComparedBytes));
    std::optional<std::string> nearest;
    size_t limit = mostEdits.value_or(std::max<size_t>(2, lower.size() / 3)) + 1;
    for (const std::string& name : names) {
        const size_t distance = editDistance(lower, asciiLower(name.substr(0, kMaxComparedBytes)));
        if (distance >= std::min(limit, lower.size())) continue;
        limit = distance;
        nearest = name;
    }
    return nearest;
}

}  // namespace henge
