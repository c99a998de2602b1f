#include "core/query/group/ResultRows.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

/// The grand total of no buckets is null, even for a count.
struct NullStates final : States {
    void resize(size_t) override {}
    void merge(const States&, std::span<const uint32_t>, std::span<const uint32_t>) override {}
    Value finalValue(uint32_t) const override { return {}; }
};

class Timeseries final : public Query {
public:
    explicit Timeseries(const Json& json)
        : Query(json),
          output_(json, {}),
          isDescending_(json.flagOr("descending", false)),
          limit_(json.integerOr("limit", 0)),
          skipsEmptyBuckets_(scope().context.flagOr("skipEmptyBuckets", false)),
          hasGrandTotal_(scope().context.flagOr("grandTotal", false) && !scope().context.isBySegment),
          timestampField_(scope().context.text("timestampResultField")) {
        if (limit_ < 0) fail(ErrorCode::kInvalidInput, "\"limit\" must be positive.");
    }

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        const GroupedSlices result = groupSlices(output_.grouping, slices, execution);
        std::vector<Bucket> buckets = output_.grouping.granularity.isAll() ? onlyBucket(result) : allBuckets(result);
        if (isDescending_) std::ranges::reverse(buckets);
        if (limit_ > 0 && std::ssize(buckets) > limit_) buckets.resize(limit_);

        const PartialResult nothing = output_.emptyGroup();
        const ResultRows rows(output_, result.groups, scope().context);
        const ResultRows emptyRows(output_, nothing, scope().context);
        for (size_t i = 0; i < buckets.size(); ++i) {
            if (i % 4096 == 0) execution.check();
            writeRow(writer, buckets[i].time, buckets[i].group ? rows : emptyRows, buckets[i].group.value_or(0));
        }
        if (hasGrandTotal_) writeGrandTotal(writer, result.groups, buckets);
    }

    bool isDescending() const override { return isDescending_; }

    struct Bucket {
        Millis time = 0;
        std::optional<uint32_t> group;
    };

    /// Druid stamps it with the start of the slice that it meets first.
    std::vector<Bucket> onlyBucket(const GroupedSlices& result) const {
        std::optional<Millis> time;
        for (const auto& [interval, hasMatches] : result.coverage) {
            if (interval.isEmpty() || (skipsEmptyBuckets_ && !hasMatches)) continue;
            if (!time || (interval.start > *time) == isDescending_) time = interval.start;
        }
        if (result.groups.size() > 0) return {{time.value_or(0), 0}};
        if (skipsEmptyBuckets_ || (!time && scope().context.isBySegment)) return {};
        return {{time.value_or(scope().intervals.empty() ? 0 : scope().intervals[0].start)}};
    }

    std::vector<Bucket> allBuckets(const GroupedSlices& result) const {
        const std::vector<Millis>& times = result.groups.times;
        std::vector<Bucket> buckets;
        const Granularity& granularity = output_.grouping.granularity;
        uint32_t next = 0;
        if (skipsEmptyBuckets_ && !granularity.canDrift()) {
            for (; next < times.size(); ++next) buckets.push_back({times[next], next});
            return buckets;
        }
        for (const CoveredBucket& covered : coveredBuckets(granularity, result.coverage)) {
            if (next < times.size() && times[next] <= covered.key) {
                buckets.push_back({covered.start, next++});
            } else if (!skipsEmptyBuckets_) {
                buckets.push_back({covered.start});
            }
        }
        return buckets;
    }

    void writeRow(ValueWriter& writer, std::optional<Millis> time, const ResultRows& rows, uint32_t row) const {
        writer.beginObject();
        writer.key("timestamp");
        time ? scope().context.writeTime(writer, *time, output_.grouping.granularity.zone()) : writer.null();
        writer.key("result");
        writer.beginObject();
        rows.writeMembers(writer, row, output_.columns.size());
        if (time && !timestampField_.empty()) {
            writer.key(timestampField_);
            writer.integer(*time);
        }
        writer.endObject();
        writer.endObject();
    }

    void writeGrandTotal(ValueWriter& writer, const PartialResult& groups, const std::vector<Bucket>& buckets) const {
        std::vector<uint32_t> shown;
        for (const Bucket& bucket : buckets) {
            if (bucket.group) shown.push_back(*bucket.group);
        }
        PartialResult total = output_.emptyGroup();
        for (size_t i = 0; i < total.states.size(); ++i) {
            total.states[i]->merge(*groups.states[i], shown, std::vector<uint32_t>(shown.size()));
            if (buckets.empty()) total.states[i] = std::make_unique<NullStates>();
        }
        writeRow(writer, std::nullopt, ResultRows(output_, total, scope().context), 0);
    }

    GroupedOutput output_;
    bool isDescending_;
    int64_t limit_;
    bool skipsEmptyBuckets_;
    bool hasGrandTotal_;
    std::string timestampField_;
};

}  // namespace

std::unique_ptr<Query> parseTimeseries(const Json& json, QueryDialect) { return std::make_unique<Timeseries>(json); }

}  // namespace henge
