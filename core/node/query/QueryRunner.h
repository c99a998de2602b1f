#pragma once

#include <functional>
#include <string>

#include "core/query/Query.h"

namespace henge {

inline constexpr size_t kMaxAnswerBytes = size_t{1} << 30;

/// Runs a query to its JSON answer, within its timeout and the limit on an answer's size. `isCancelled` is asked
/// every few milliseconds, from any thread. Throws.
std::string answerQuery(const Query& query, std::span<const SegmentSlice> slices, ThreadPool& pool,
                        const std::function<bool()>& isCancelled);

}  // namespace henge
