#include <map>

#include "core/base/Text.h"
#include "core/query/TypeNames.h"
#include "core/query/filter/Filter.h"
#include "core/query/read/TimeIndex.h"
#include "core/query/types/QueryParsers.h"
#include "core/query/types/ScanWriter.h"

namespace henge {

namespace {

enum class TimeOrder : uint8_t { kNone, kAscending, kDescending };

constexpr int64_t kNoLimit = INT64_MAX;
constexpr size_t kRowsPerWrite = 16384;

TimeOrder parseTimeOrder(const std::string& name) {
    const std::string order = asciiLower(name);
    if (order == "ascending") return TimeOrder::kAscending;
    if (order == "descending") return TimeOrder::kDescending;
    if (order != "none") refuseType("order", name, "");
    return TimeOrder::kNone;
}

class Scan final : public Query {
public:
    Scan(const Json& json, QueryDialect dialect) : Query(json) {
        if (json.has("filter")) filter_ = parseFilter(json["filter"]);
        for (const Json& name : json.list("columns")) columns_.push_back(name.asString());
        const std::string format = json.optionalText("resultFormat").value_or("list");
        if (format != "list" && format != "compactedList") refuseType("resultFormat", format, "valueVector");
        const int64_t limit = json.integerOr("limit", 0);
        const int64_t offset = json.integerOr("offset", 0);
        const int64_t batchSize = json.integerOr("batchSize", 0);
        if (std::min({limit, offset, batchSize}) < 0) {
            fail(ErrorCode::kInvalidInput, "\"limit\", \"offset\" and \"batchSize\" cannot be negative.");
        }
        numRowsWanted_ = limit == 0 || limit > kNoLimit - offset ? kNoLimit : limit + offset;
        parseOrder(json, dialect);

        const bool isOrdered = order_ != TimeOrder::kNone;
        const bool isOutermost = scope().context.flagOr("scanOutermost", true);
        layout_ = {.isCompact = format == "compactedList",
                   .batchSize = batchSize == 0 ? 20480 : static_cast<size_t>(batchSize),
                   .mixesSegments =
                       isOrdered && isOutermost && (numRowsWanted_ != kNoLimit || dialect == QueryDialect::kConsole),
                   .offset = offset};
        if (isOrdered && !layout_.mixesSegments) layout_.batchSize = 1;
    }

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        ScanWriter out(layout_, execution, writer);
        int64_t numLeft = numRowsWanted_;
        for (const auto& group : interleavingGroups(slices)) {
            if (numLeft == 0) break;
            std::vector<ScanSource> sources;
            std::vector<ScanRow> rows;
            std::optional<Interval> lastChunk;
            for (const SegmentSlice* slice : group) {
                const SliceWork work(execution, *slice);
                const size_t numBefore = rows.size();
                sources.push_back(open(*slice));
                collect(sources, execution, numLeft, rows, [&] {
                    if (group.size() > 1) return;
                    out.write(sources, rows);
                    numLeft -= std::ssize(rows);
                    rows.clear();
                });
                if (!trustsListedOrder_ || std::ssize(rows) <= numLeft || rows.size() == numBefore) continue;
                if (lastChunk && !lastChunk->overlaps(slice->interval)) break;
                if (!lastChunk) lastChunk = slice->interval;
            }
            if (group.size() > 1) sortByTime(sources, rows);
            rows.resize(std::min(std::ssize(rows), numLeft));
            out.write(sources, rows);
            numLeft -= std::ssize(rows);
            if (!layout_.mixesSegments) out.endBatch();
        }
        out.endBatch();
    }

    void parseOrder(const Json& json, QueryDialect dialect) {
        order_ = parseTimeOrder(json.optionalText("order").value_or("none"));
        for (const Json& key : json.list("orderBy")) {
            if (key.text("columnName") != kTimeColumn || json.list("orderBy").size() > 1) {
                fail(ErrorCode::kInvalidInput, "A scan can be ordered only by __time.");
            }
            order_ = parseTimeOrder(key.text("order"));
        }
        if (order_ == TimeOrder::kNone) return;
        if (!columns_.empty() && std::ranges::count(columns_, kTimeColumn) == 0) {
            fail(ErrorCode::kInvalidInput, "A scan that is ordered by time must have __time among its \"columns\".");
        }
        if (dialect == QueryDialect::kConsole) return;
        if (!scope().pieces) {
            fail(ErrorCode::kNotAllowed, "A Historical orders a scan by time only when \"intervals\" lists segments.");
        }
        trustsListedOrder_ = !std::ranges::is_sorted(*scope().pieces, {}, &SegmentPiece::interval);
        if (numRowsWanted_ <= scope().context.integerOr("maxRowsQueuedForOrdering", 100'000)) return;
        const int64_t maxPartitions = scope().context.integerOr("maxSegmentPartitionsOrderedInMemory", 50);
        std::map<Interval, int64_t> numPartitions;
        for (const SegmentPiece& piece : *scope().pieces) {
            if (++numPartitions[piece.interval] <= maxPartitions) continue;
            fail(ErrorCode::kOverBudget, "A scan with so high a limit cannot order over {} partitions of a time chunk.",
                 maxPartitions);
        }
        if (trustsListedOrder_)
            fail(ErrorCode::kUnsupported, "Henge needs the segments of so long a scan listed in order of time.");
    }

    /// The slices in the order of reading. Those whose rows must be sorted together share a group.
    std::vector<std::vector<const SegmentSlice*>> interleavingGroups(std::span<const SegmentSlice> slices) const {
        const bool isDescending = order_ == TimeOrder::kDescending;
        const auto spanOf = [&](const SegmentSlice* slice) {
            return isDescending ? Interval{-slice->interval.end, -slice->interval.start} : slice->interval;
        };
        std::vector<const SegmentSlice*> ordered;
        ordered.reserve(slices.size());
        for (const SegmentSlice& slice : slices) ordered.push_back(&slice);
        if (isDescending) std::ranges::reverse(ordered);
        if (trustsListedOrder_) return {ordered};
        if (order_ != TimeOrder::kNone) std::ranges::stable_sort(ordered, {}, spanOf);
        std::vector<std::vector<const SegmentSlice*>> groups;
        Millis end = INT64_MIN;
        for (const SegmentSlice* slice : ordered) {
            if (order_ == TimeOrder::kNone || spanOf(slice).start >= end) groups.emplace_back();
            groups.back().push_back(slice);
            end = std::max(end, spanOf(slice).end);
        }
        return groups;
    }

    ScanSource open(const SegmentSlice& slice) const {
        ScanSource source{&slice, slice.open(), columns_};
        if (columns_.empty()) {
            source.names.emplace_back(kTimeColumn);
            std::ranges::copy(source.segment->dimensions(), std::back_inserter(source.names));
            std::ranges::copy(source.segment->metrics(), std::back_inserter(source.names));
        }
        for (const std::string& name : source.names) source.columns.push_back(source.segment->column(name));
        return source;
    }

    /// Appends the passing rows of the last source, and calls `onFull` whenever enough have gathered to write.
    void collect(const std::vector<ScanSource>& sources, const Execution& execution, int64_t numWanted,
                 std::vector<ScanRow>& rows, const std::function<void()>& onFull) const {
        const SegmentReader& segment = *sources.back().segment;
        const auto source = static_cast<uint32_t>(sources.size() - 1);
        const bool isDescending = order_ == TimeOrder::kDescending;
        segment.guarded([&] {
            BlockReader reader;
            const RowRange range = TimeIndex(segment.time(), reader).rowsIn(sources.back().slice->interval);
            const auto filter = filter_ ? filter_->bind({segment, range}) : nullptr;
            for (uint32_t step = 0; step < range.endBlock() - range.firstBlock() && numWanted > 0; ++step) {
                if (step % 64 == 0) execution.check();
                const uint32_t block = isDescending ? range.endBlock() - 1 - step : range.firstBlock() + step;
                RowMask mask;
                if (filter) filter->match(reader, block, mask);
                if (filter && isEmpty(mask)) continue;
                RowBuffer buffer;
                const RowList list = listRows(range.within(block, filter ? &mask : nullptr), buffer);
                for (uint32_t i = 0; i < list.size && numWanted > 0; ++i, --numWanted) {
                    rows.push_back({source, block * kBlockRows + list[isDescending ? list.size - 1 - i : i]});
                }
                if (rows.size() >= kRowsPerWrite) onFull();
            }
        });
    }

    void sortByTime(const std::vector<ScanSource>& sources, std::vector<ScanRow>& rows) const {
        std::vector<BlockReader> readers(sources.size());
        std::vector<std::pair<Millis, ScanRow>> timed;
        timed.reserve(rows.size());
        for (const ScanRow& row : rows) {
            const SegmentReader& segment = *sources[row.source].segment;
            const Millis time =
                segment.guarded([&] { return TimeIndex(segment.time(), readers[row.source]).timeAt(row.row); });
            timed.emplace_back(order_ == TimeOrder::kDescending ? -time : time, row);
        }
        std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first; });
        std::ranges::transform(timed, rows.begin(), [](const auto& entry) { return entry.second; });
    }

    FilterPtr filter_;
    std::vector<std::string> columns_;
    TimeOrder order_ = TimeOrder::kNone;
    /// The limit and the offset together.
    int64_t numRowsWanted_ = kNoLimit;
    ScanLayout layout_;
    /// A Historical assumes that segments are listed in order of time, and stops reading one time chunk after its
    /// limit. This is set when they are not, so that the answer is still the one that Druid gives.
    bool trustsListedOrder_ = false;
};

}  // namespace

std::unique_ptr<Query> parseScan(const Json& json, QueryDialect dialect) {
    return std::make_unique<Scan>(json, dialect);
}

}  // namespace henge
