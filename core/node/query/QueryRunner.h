#pragma once

#include <functional>
#include <string>

#include "core/query/Query.h"

namespace henge {

inline constexpr size_t kMaxAnswerBytes = size_t{1} << 30;

enum class AnswerFormat : uint8_t { kJson, kIndentedJson, kSmile };

struct RunOptions {
    AnswerFormat format = AnswerFormat::kJson;
    /// In place of the context's.
    std::optional<Millis> timeout;
    /// As in Execution.
    std::function<void(const SegmentSlice&, double millis)> onSliceWork;
};

/// Runs a query to its answer, at its priority, and within its timeout and the limit on an answer's size.
/// `isCancelled` is asked every few milliseconds, from any thread. Throws.
std::string answerQuery(const Query& query, std::span<const SegmentSlice> slices, ThreadPool& pool,
                        const std::function<bool()>& isCancelled, const RunOptions& options = {});

std::string encoded(const Json& json, AnswerFormat format);

}  // namespace henge
