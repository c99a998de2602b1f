#pragma once

#include "core/query/group/ResultRows.h"

namespace henge {

using Having = std::function<bool(const ResultRows& rows, uint32_t row)>;

/// `output` must outlive the result.
Having parseHaving(const Json& json, const GroupedOutput& output);

}  // namespace henge
