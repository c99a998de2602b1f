#pragma once

#include "core/base/Files.h"
#include "core/diagnosis/search/SegmentSearch.h"

namespace henge {

/// Writes the segments at these positions, in this order, with exact sizes and UTC times. The file appears whole or
/// not at all. Throws kIo or kCancelled.
void writeSegmentsCsv(const SegmentSearch& search, const std::vector<int>& positions, const Path& path,
                      const std::stop_token& stop);

}  // namespace henge
