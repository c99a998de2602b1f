#include "core/diagnosis/search/KeySort.h"

#include <absl/container/flat_hash_map.h>
#include <hwy/contrib/sort/vqsort.h>
#include <algorithm>
#include <numeric>

namespace henge {

namespace {

/// In the order of their bytes. A cluster can have 100,000 versions, so it sorts them as integers, from the last word.
std::vector<int> orderOf(const std::vector<std::string_view>& texts) {
    constexpr size_t kWordBytes = 5;
    std::vector<int> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    const size_t longest = std::ranges::max(texts, {}, &std::string_view::size).size();
    for (size_t end = (longest + kWordBytes - 1) / kWordBytes * kWordBytes; end > 0; end -= kWordBytes) {
        std::vector<int64_t> words(texts.size());
        for (size_t index = 0; index < texts.size(); ++index) {
            for (size_t at = end - kWordBytes; at < end; ++at)
                words[index] =
                    words[index] << 8 | (at < texts[index].size() ? static_cast<uint8_t>(texts[index][at]) : 0);
        }
        std::vector<int> places(texts.size());
        std::iota(places.begin(), places.end(), 0);
        std::vector<int64_t> keys(texts.size());
        for (size_t place = 0; place < order.size(); ++place) keys[place] = words[order[place]];
        sortByKeys(places, std::move(keys), false);
        for (int& place : places) place = order[place];
        order = std::move(places);
    }
    return order;
}

}  // namespace

// Where a key and a position fit in one word together, they sort twice as fast.
void sortByKeys(std::vector<int>& positions, std::vector<int64_t> keys, bool isDescending) {
    if (positions.empty()) return;
    const auto [least, most] = std::ranges::minmax(keys);
    const auto distance = [](int64_t low, int64_t high) {
        return static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    };
    const auto rankAt = [&, least = least, most = most](size_t i) {
        return isDescending ? distance(keys[i], most) : distance(least, keys[i]);
    };
    const auto numPositionBits = std::bit_width(static_cast<uint32_t>(positions.back()));
    if (std::bit_width(distance(least, most)) + numPositionBits <= 64) {
        auto* packed = reinterpret_cast<uint64_t*>(keys.data());
        for (size_t i = 0; i < keys.size(); ++i) packed[i] = rankAt(i) << numPositionBits | positions[i];
        hwy::Sorter()(packed, keys.size(), hwy::SortAscending());
        for (size_t i = 0; i < keys.size(); ++i)
            positions[i] = static_cast<int>(packed[i] & ((uint64_t{1} << numPositionBits) - 1));
        return;
    }
    std::vector<hwy::uint128_t> pairs(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) pairs[i] = {static_cast<uint64_t>(positions[i]), rankAt(i)};
    hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
    for (size_t i = 0; i < keys.size(); ++i) positions[i] = static_cast<int>(pairs[i].lo);
}

void turnIntoRanks(std::vector<int64_t>& keys) {
    if (keys.empty()) return;
    absl::flat_hash_map<int64_t, int64_t> numbers;
    std::vector<std::string_view> texts;
    std::pair<int64_t, int64_t> last;
    for (int64_t& key : keys) {
        if (key != last.first) {
            const auto [entry, isNew] = numbers.try_emplace(key, std::ssize(texts));
            if (isNew) texts.emplace_back(*std::bit_cast<const std::string*>(key));
            last = *entry;
        }
        key = last.second;
    }
    const std::vector<int> order = orderOf(texts);
    std::vector<int> ranks(order.size());
    for (int rank = 0; rank < std::ssize(order); ++rank) ranks[order[rank]] = rank;
    for (int64_t& key : keys) key = ranks[key];
}

}  // namespace henge
