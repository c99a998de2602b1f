#pragma once

#include <mutex>
#include <random>
#include <vector>
#include "core/node/NodeSettings.h"

namespace henge {

/// Counts the bytes in each location of a segment cache, and says where a load may go. Locations are known by their
/// position in the settings. Any thread may call.
class CacheSpace {
public:
    CacheSpace(std::vector<CacheLocation> locations, LocationStrategy strategy);

    /// All locations, the strategy's choice first.
    std::vector<size_t> candidates();

    /// Takes room for a segment of `numBytes`, of which `numHeld` are taken already. Throws kOverBudget.
    void reserve(size_t location, int64_t numBytes, int64_t numHeld = 0);
    /// For files that are there already, or are gone. It knows no limit.
    void add(size_t location, int64_t numBytes);

    int64_t numBytes() const;
    int64_t maxBytes() const;
    void setMaxBytes(size_t location, int64_t maxBytes);

private:
    std::string nameOf(size_t location) const;

    const LocationStrategy strategy_;
    mutable std::mutex mutex_;
    std::vector<CacheLocation> locations_;
    std::vector<int64_t> usedBytes_;
    size_t numTurns_ = 0;
    std::minstd_rand random_{std::random_device()()};
};

}  // namespace henge
