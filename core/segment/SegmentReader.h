#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/Time.h"
#include "core/segment/Column.h"
#include "core/segment/ColumnProfile.h"
#include "core/segment/Smoosh.h"

namespace henge {

class Json;

inline constexpr std::string_view kTimeColumn = "__time";

/// Reads one immutable Druid segment from mapped files. Columns open on first use.
/// Lifetime: the mapping outlives the files, so a running query survives a drop. `budget` must outlive the reader.
/// Threads: const methods may run concurrently, and can touch the disk.
/// Errors: methods throw kIo, kCorrupt or kUnsupported, in a sentence that names the segment by `label`.
class SegmentReader {
public:
    SegmentReader(const Path& folder, std::string label, HotBudget& budget);
    ~SegmentReader();

    const Interval& interval() const { return interval_; }
    const std::vector<std::string>& dimensions() const { return dimensions_; }
    const std::vector<std::string>& metrics() const { return metrics_; }

    /// Null for a column that is absent or all null: schemas differ between segments.
    const Column* column(std::string_view name) const;

    /// Throws kUnsupported unless the rows are in order of time.
    const Column& time() const;

    /// Empty for an absent column.
    std::optional<std::string> declaredTypeOf(std::string_view name) const;

    // These four work on any segment that opens, whatever its encodings and its order.
    uint32_t numRows() const;
    /// With __time, in Druid's order: first those that the rows are sorted by.
    std::vector<std::string> columnNames() const;
    /// Of one of those.
    ColumnProfile profile(std::string_view name, ProfileDepth depth) const;
    /// How it was ingested; null if it does not say.
    Json metadata() const;

    int64_t numMappedBytes() const { return smoosh_->numMappedBytes(); }

    /// Whether a file was cut short under the mapping, which makes all that was read from it suspect.
    bool isDamaged() const { return smoosh_->isDamaged(); }

    /// Runs code that reads this segment, and names the segment in the kCorrupt errors that come from below.
    template <class Read>
    auto guarded(Read&& read) const {
        try {
            if constexpr (std::is_void_v<std::invoke_result_t<Read>>) {
                read();
                requireIntact();
            } else {
                auto result = read();
                requireIntact();
                return result;
            }
        } catch (const Failure& failure) {
            rethrowNamed(failure);
        }
    }

private:
    void readIndex();
    bool declaresColumn(std::string_view name) const;
    void requireIntact() const;
    [[noreturn]] void rethrowNamed(const Failure& failure) const;
    [[noreturn]] void rethrowForColumn(const Failure& failure, std::string_view name) const;
    const Column* openColumn(std::string_view name) const;

    std::string label_;
    HotBudget& budget_;
    std::unique_ptr<Smoosh> smoosh_;
    Interval interval_;
    std::vector<std::string> dimensions_;
    std::vector<std::string> metrics_;
    bool isSortedByTime_ = true;
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::unique_ptr<Column>, std::less<>> columns_;
};

}  // namespace henge
