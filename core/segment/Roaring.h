#pragma once

#include <span>

#include "core/segment/Bytes.h"

namespace henge {

/// ORs a portable Roaring bitmap into `words`, whose first bit stands for `firstRow`, a multiple of 64. Rows outside
/// the words are skipped. No bytes means no rows. Throws kCorrupt.
void addRoaringRows(Bytes bitmap, uint32_t firstRow, std::span<uint64_t> words);

/// Reads only the headers. Throws kCorrupt.
int64_t countRoaringRows(Bytes bitmap);

/// `rows` ascend.
std::string writeRoaring(std::span<const uint32_t> rows);

}  // namespace henge
