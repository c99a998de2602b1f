#pragma once

#include "core/operations/ResultTable.h"

namespace henge {

/// The first way in which two answers differ, such as `row 3 has "added" 12 against 14`; empty if they agree. Decimals
/// agree within a millionth, since the order of a sum is free.
std::string firstDifference(const ResultTable& left, const ResultTable& right);

}  // namespace henge
