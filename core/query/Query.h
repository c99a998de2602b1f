#pragma once

#include <optional>
#include <span>

#include "core/base/TimeZone.h"
#include "core/base/ValueWriter.h"
#include "core/model/SegmentDescriptor.h"
#include "core/query/Execution.h"

namespace henge {

enum class QueryDialect : uint8_t {
    /// Refuses what a Historical refuses.
    kHistorical,
    /// For a person at the console: also orders a scan by time over plain intervals, as a Broker does.
    kConsole,
};

struct QueryContext {
    /// Throws kInvalidContext.
    explicit QueryContext(const Json& context);

    bool flagOr(std::string_view key, bool fallback) const;
    int64_t integerOr(std::string_view key, int64_t fallback) const;
    std::string text(std::string_view key) const;

    /// As text in `zone`, or as a number if the context asks for that.
    void writeTime(ValueWriter& writer, Millis time, const TimeZone& zone = {}) const;

    Json json;
    bool isFinalized;
    bool writesTimesAsNumbers;
    bool isBySegment;
    /// The higher, the sooner it gets the cores.
    int32_t priority;
    /// 0 for none.
    Millis timeout;
};

/// What every query states: where to look, and how to answer.
struct QueryScope {
    explicit QueryScope(const Json& query);

    std::string dataSource;
    /// Sorted and disjoint; those of `pieces`, if there are pieces.
    std::vector<Interval> intervals;
    /// Set when the query lists segments, as a Broker's does.
    std::optional<std::vector<SegmentPiece>> pieces;
    QueryContext context;
};

/// A parsed native query. It is immutable, and does not know where segments come from.
class Query {
public:
    /// Throws kInvalidInput for what Druid rejects too, and kUnsupported, by name, for what only Druid answers.
    static std::unique_ptr<Query> parse(const Json& json, QueryDialect dialect);

    explicit Query(const Json& json) : scope_(json) {}
    virtual ~Query() = default;

    const QueryScope& scope() const { return scope_; }

    /// Writes the elements of the answer into an array that is open. `slices` are in the timeline's order, or in
    /// that of `pieces`, and leave out tombstones.
    void run(std::span<const SegmentSlice> slices, const Execution& execution, ValueWriter& writer) const;

private:
    virtual void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                           ValueWriter& writer) const = 0;
    /// Unless it is overridden, this calls `runMerged` for one slice at a time.
    virtual void runBySegment(std::span<const SegmentSlice> slices, const Execution& execution,
                              ValueWriter& writer) const;
    virtual bool isDescending() const { return false; }

    QueryScope scope_;
};

}  // namespace henge
