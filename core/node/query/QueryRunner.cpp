#include "core/node/query/QueryRunner.h"

#include <atomic>

#include "core/base/JsonWriter.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr double kMillisBetweenCancelChecks = 10;

}  // namespace

std::string answerQuery(const Query& query, std::span<const SegmentSlice> slices, ThreadPool& pool,
                        const std::function<bool()>& isCancelled) {
    const Stopwatch stopwatch;
    const auto timeout = static_cast<double>(query.scope().context.timeout);
    std::atomic<double> nextCancelCheck = 0;
    std::atomic<bool> wasCancelled = false;
    JsonWriter writer;
    // Nothing is written while several threads work, so they may read the writer's size.
    const auto check = [&] {
        const double elapsed = stopwatch.elapsedMillis();
        if (elapsed >= nextCancelCheck) {
            nextCancelCheck = elapsed + kMillisBetweenCancelChecks;
            if (isCancelled()) wasCancelled = true;
        }
        if (wasCancelled) fail(ErrorCode::kCancelled, "The query was cancelled.");
        if (timeout > 0 && elapsed > timeout) {
            fail(ErrorCode::kTimeout, "The query ran past its timeout of {}.", formatDuration(timeout));
        }
        if (writer.size() > kMaxAnswerBytes) {
            fail(ErrorCode::kOverBudget, "The answer is larger than the limit of {}.", formatBytes(kMaxAnswerBytes));
        }
    };
    check();
    writer.beginArray();
    query.run(slices, {pool, check}, writer);
    writer.endArray();
    return writer.take();
}

}  // namespace henge
