#pragma once

#include "core/segment/Block.h"

namespace henge {

// Each turns up to kBlockRows values into a block whose data lies in `space`, which holds 8 bytes a row.

Block packLongs(const int64_t* values, uint32_t numRows, void* space);

/// `values` are unsigned, little-endian and `width` bytes each, with 3 readable bytes after the last.
Block packIds(const char* values, uint8_t width, uint32_t numRows, void* space);

/// Gives a kScaled block if every value is a short decimal, as prices are. Otherwise it gives a block with no data.
Block packAsDecimals(const double* values, uint32_t numRows, void* space);

}  // namespace henge
