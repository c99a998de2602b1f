#include "core/node/query/QueryRunner.h"

#include <atomic>

#include "core/base/JsonWriter.h"
#include "core/base/SmileWriter.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr double kMillisBetweenCancelChecks = 10;

/// What `write` makes of a writer for the format.
template <class Write>
std::string written(AnswerFormat format, Write write) {
    const auto fill = [&](auto writer) {
        write(writer);
        return writer.take();
    };
    if (format == AnswerFormat::kSmile) return fill(SmileWriter());
    return fill(
        JsonWriter(format == AnswerFormat::kJson ? JsonWriter::Layout::kCompact : JsonWriter::Layout::kIndented));
}

/// Ends a query that is cancelled, late or too large. Any thread may call.
class QueryGuard {
public:
    QueryGuard(Millis timeout, const std::function<bool()>& isCancelled)
        : timeout_(static_cast<double>(timeout)), isCancelled_(isCancelled) {}

    void check(size_t numBytesWritten) {
        const double elapsed = stopwatch_.elapsedMillis();
        if (elapsed >= nextCancelCheck_) {
            nextCancelCheck_ = elapsed + kMillisBetweenCancelChecks;
            if (isCancelled_()) wasCancelled_ = true;
        }
        if (wasCancelled_) fail(ErrorCode::kCancelled, "The query was cancelled.");
        if (timeout_ > 0 && elapsed > timeout_) {
            fail(ErrorCode::kTimeout, "The query ran past its timeout of {}.", formatDuration(timeout_));
        }
        if (numBytesWritten > kMaxAnswerBytes) {
            fail(ErrorCode::kOverBudget, "The answer is larger than the limit of {}.", formatBytes(kMaxAnswerBytes));
        }
    }

private:
    const Stopwatch stopwatch_;
    const double timeout_;
    const std::function<bool()>& isCancelled_;
    std::atomic<double> nextCancelCheck_ = 0;
    std::atomic<bool> wasCancelled_ = false;
};

}  // namespace

std::string answerQuery(const Query& query, std::span<const SegmentSlice> slices, ThreadPool& pool,
                        const std::function<bool()>& isCancelled, const RunOptions& options) {
    const QueryContext& context = query.scope().context;
    QueryGuard guard(options.timeout.value_or(context.timeout), isCancelled);
    const ThreadPool::Priority priority(context.priority);
    return written(options.format, [&](auto& writer) {
        // Nothing is written while several threads work, so they may read the writer's size.
        const Execution execution{
            .pool = pool, .check = [&] { guard.check(writer.size()); }, .onSliceWork = options.onSliceWork};
        execution.check();
        writer.beginArray();
        query.run(slices, execution, writer);
        writer.endArray();
        execution.check();
    });
}

std::string encoded(const Json& json, AnswerFormat format) {
    return written(format, [&](ValueWriter& writer) { writer.json(json); });
}

}  // namespace henge
