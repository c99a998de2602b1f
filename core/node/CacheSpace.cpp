#include "core/node/CacheSpace.h"

#include <numeric>
#include "core/base/Result.h"
#include "core/base/Units.h"

namespace henge {

CacheSpace::CacheSpace(std::vector<CacheLocation> locations, LocationStrategy strategy)
    : strategy_(strategy), locations_(std::move(locations)), usedBytes_(locations_.size()) {}

std::vector<size_t> CacheSpace::candidates() {
    const std::scoped_lock lock(mutex_);
    std::vector<size_t> order(locations_.size());
    std::iota(order.begin(), order.end(), 0);
    switch (strategy_) {
        case LocationStrategy::kLeastBytesUsed:
            std::ranges::stable_sort(order, {}, [&](size_t each) { return usedBytes_[each]; });
            break;
        case LocationStrategy::kMostAvailableSize:
            std::ranges::stable_sort(order, {},
                                     [&](size_t each) { return usedBytes_[each] - locations_[each].maxBytes; });
            break;
        case LocationStrategy::kRoundRobin:
            std::ranges::rotate(order, order.begin() + static_cast<ptrdiff_t>(numTurns_++ % order.size()));
            break;
        case LocationStrategy::kRandom: std::ranges::shuffle(order, random_);
    }
    return order;
}

std::string CacheSpace::nameOf(size_t location) const {
    return locations_.size() == 1 ? "The segment cache"
                                  : "The segment cache in " + locations_[location].folder.string();
}

void CacheSpace::reserve(size_t location, int64_t numBytes, int64_t numHeld) {
    const std::scoped_lock lock(mutex_);
    const auto& [folder, maxBytes, freeSpacePercent] = locations_[location];
    if (const int64_t room = maxBytes - usedBytes_[location] + numHeld; numBytes > room) {
        fail(ErrorCode::kOverBudget, "{} is full: {} of its {} is free, and this segment needs {}.", nameOf(location),
             formatBytes(std::max<int64_t>(room, 0)), formatBytes(maxBytes), formatBytes(numBytes));
    }
    if (freeSpacePercent > 0) {
        const std::filesystem::space_info disk = std::filesystem::space(folder);
        const double toKeep = freeSpacePercent / 100 * static_cast<double>(disk.capacity);
        if (toKeep + static_cast<double>(numBytes) > static_cast<double>(disk.free)) {
            fail(ErrorCode::kOverBudget,
                 "{} is full: its disk has {} free, freeSpacePercent keeps {}% of {}, and this segment needs {}.",
                 nameOf(location), formatBytes(static_cast<int64_t>(disk.free)), freeSpacePercent,
                 formatBytes(static_cast<int64_t>(disk.capacity)), formatBytes(numBytes));
        }
    }
    usedBytes_[location] += numBytes - numHeld;
}

void CacheSpace::add(size_t location, int64_t numBytes) {
    const std::scoped_lock lock(mutex_);
    usedBytes_[location] += numBytes;
}

int64_t CacheSpace::numBytes() const {
    const std::scoped_lock lock(mutex_);
    return std::reduce(usedBytes_.begin(), usedBytes_.end());
}

int64_t CacheSpace::maxBytes() const {
    const std::scoped_lock lock(mutex_);
    int64_t total = 0;
    for (const CacheLocation& location : locations_) total += std::min(location.maxBytes, INT64_MAX - total);
    return total;
}

void CacheSpace::setMaxBytes(size_t location, int64_t maxBytes) {
    const std::scoped_lock lock(mutex_);
    locations_[location].maxBytes = maxBytes;
}

}  // namespace henge
