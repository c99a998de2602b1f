#pragma once

#include <stop_token>
#include "core/base/Files.h"
#include "core/operations/ResultTable.h"

namespace henge {

/// With a header, times in ISO 8601 and UTC, and null as an empty cell. Throws kIo or kCancelled, and then leaves
/// `path` as it was.
void writeResultCsv(const ResultTable& table, const Path& path, const std::stop_token& stop);

}  // namespace henge
