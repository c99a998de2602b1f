#pragma once

#include <bit>
#include <cstdint>
#include <vector>
#include "core/model/Name.h"

namespace henge {

/// `positions` ascend, and ties keep that order.
void sortByKeys(std::vector<int>& positions, std::vector<int64_t> keys, bool isDescending);

inline int64_t addressOf(Name name) { return std::bit_cast<int64_t>(&name.str()); }

/// Replaces each name's address by the name's rank, so that a million rows sort as integers.
void turnIntoRanks(std::vector<int64_t>& keys);

}  // namespace henge
