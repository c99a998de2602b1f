#include "ui/models/Rows.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/base/Numbers.h"

namespace henge {

std::vector<int> Rows::arrange(const Arrangement& arrangement, const std::stop_token& stop) const {
    std::vector<int> order(size());
    std::iota(order.begin(), order.end(), 0);
    if (arrangement.sortColumn < 0) return order;

    std::vector<std::pair<std::optional<int64_t>, QString>> keys;
    keys.reserve(order.size());
    for (const int row : order) {
        if (stop.stop_requested()) return {};
        const Cell value = cell(row, arrangement.sortColumn);
        if (value.number) {
            keys.emplace_back(orderKey(*value.number), QString());
        } else {
            keys.emplace_back(std::nullopt, value.text.toCaseFolded());
        }
    }
    std::ranges::stable_sort(order, [&](int left, int right) {
        return arrangement.isDescending ? keys[right] < keys[left] : keys[left] < keys[right];
    });
    return order;
}

std::vector<int> Rows::positionsOf(const Rows& earlier) const {
    std::unordered_map<std::string, int> positionOfKey;
    for (int row = 0; row < size(); ++row) positionOfKey.emplace(key(row), row);
    std::vector<int> positions(earlier.size(), -1);
    for (int row = 0; row < earlier.size(); ++row) {
        if (const auto found = positionOfKey.find(earlier.key(row)); found != positionOfKey.end())
            positions[row] = found->second;
    }
    return positions;
}

}  // namespace henge
