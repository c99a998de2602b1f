
#include "core/query/StringOrder.h"
#include "core/query/TypeNames.h"
#include "core/query/group/ResultRows.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

/// Each segment keeps at least this many entries, as it does for a Broker, so small thresholds stay exact.
constexpr size_t kMinSegmentThreshold = 1000;

class TopN final : public Query {
public:
    explicit TopN(const Json& json) : Query(json), output_(json, Json::Array(1, json.required("dimension"))) {
        output_.grouping.skipsEmptyRows = true;
        const int64_t threshold = json.integer("threshold");
        if (threshold <= 0) fail(ErrorCode::kInvalidInput, "\"threshold\" must be positive.");
        threshold_ = threshold;
        parseMetric(json.required("metric"));
    }

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        const Granularity& granularity = output_.grouping.granularity;
        const GroupedSlices result =
            groupSlices(output_.grouping, slices, execution, [&](PartialResult& groups) { trim(groups); });
        const std::vector<Millis>& times = result.groups.times;
        const ResultRows rows(output_, result.groups, scope().context);
        Millis firstCovered = kEternity.end;
        for (const SliceCoverage& slice : result.coverage) {
            if (!slice.interval.isEmpty()) firstCovered = std::min(firstCovered, slice.interval.start);
        }
        for (const auto& [key, start, numSlices] : coveredBuckets(granularity, result.coverage)) {
            execution.check();
            const auto [begin, end] = std::ranges::equal_range(times, key);
            writer.beginObject();
            writer.key("timestamp");
            // Druid applies the time zone only when it merges segments.
            scope().context.writeTime(writer, granularity.isAll() ? firstCovered : start,
                                      numSlices > 1 ? granularity.zone() : TimeZone());
            writer.key("result");
            writer.beginArray();
            for (const uint32_t row : best(rows, begin - times.begin(), end - times.begin(), threshold_)) {
                writer.beginObject();
                rows.writeMembers(writer, row, output_.columns.size());
                writer.endObject();
            }
            writer.endArray();
            writer.endObject();
        }
    }

    void parseMetric(const Json& json) {
        const std::string type = json.isObject() ? json.optionalText("type").value_or("numeric") : "numeric";
        if (type == "inverted") {
            isInverted_ = !isInverted_;
            return parseMetric(json.required("metric"));
        }
        if (type == "dimension" || type == "lexicographic") {
            dimensionOrder_ = parseStringOrder(json["ordering"]);
            previousStop_ = json.optionalText("previousStop");
            return;
        }
        if (type != "numeric" && type != "LegacyTopNMetricSpec") refuseType("topN metric type", type, "alphaNumeric");
        const std::string name = json.isObject() ? json.text("metric") : json.asString();
        metric_ = output_.find(name).value_or(0);
        if (metric_ == 0)
            fail(ErrorCode::kInvalidInput, "The metric \"{}\" is no aggregator or post-aggregator.", name);
    }

    /// Negative if `left` ranks before `right`.
    int rank(const Value& left, const Value& right) const {
        if (isNull(left) || isNull(right)) {
            // Null is the least value, inverted or not, and a dimension's order starts from its least.
            return dimensionOrder_ ? compareValues(left, right) : compareValues(right, left);
        }
        const int order = dimensionOrder_ ? compareStrings(*dimensionOrder_, toText(left), toText(right))
                                          : compareValues(right, left);
        return isInverted_ ? -order : order;
    }

    /// The best rows from `begin` up to `end`, best first. A tie goes to the lesser dimension value.
    std::vector<uint32_t> best(const ResultRows& rows, uint32_t begin, uint32_t end, size_t count) const {
        using Entry = std::pair<Value, uint32_t>;
        const auto isBefore = [&](const Entry& left, const Entry& right) {
            const int order = rank(left.first, right.first);
            return order != 0 ? order < 0 : left.second < right.second;
        };
        // Candidates pile up to twice the count, and then the worse half goes and sets the bar.
        std::vector<Entry> kept;
        std::optional<Entry> bar;
        const auto cut = [&] {
            if (kept.size() <= count) return;
            std::ranges::nth_element(kept, kept.begin() + static_cast<ptrdiff_t>(count), isBefore);
            bar = kept[count];
            kept.resize(count);
        };
        for (uint32_t row = begin; row < end; ++row) {
            const Entry entry{rows.at(metric_, row), row};
            if ((bar && !isBefore(entry, *bar)) || (previousStop_ && rank(entry.first, *previousStop_) <= 0)) continue;
            kept.push_back(entry);
            if (kept.size() / 2 >= count) cut();
        }
        cut();
        std::ranges::sort(kept, isBefore);
        std::vector<uint32_t> order(kept.size());
        std::ranges::transform(kept, order.begin(), &Entry::second);
        return order;
    }

    void trim(PartialResult& groups) const {
        const size_t count = std::max(threshold_, kMinSegmentThreshold);
        if (groups.size() <= count) return;
        const ResultRows rows(output_, groups, scope().context);
        std::vector<uint32_t> kept;
        for (uint32_t begin = 0, end = 0; begin < groups.size(); begin = end) {
            end = std::ranges::upper_bound(groups.times, groups.times[begin]) - groups.times.begin();
            std::ranges::copy(best(rows, begin, end, count), std::back_inserter(kept));
        }
        std::ranges::sort(kept);
        groups = selectGroups(std::move(groups), kept, output_.grouping.aggregators);
    }

    GroupedOutput output_;
    size_t threshold_ = 0;
    /// The output column that ranks entries; 0 is the dimension.
    size_t metric_ = 0;
    std::optional<StringOrder> dimensionOrder_;
    std::optional<std::string> previousStop_;
    bool isInverted_ = false;
};

}  // namespace

std::unique_ptr<Query> parseTopN(const Json& json, QueryDialect) { return std::make_unique<TopN>(json); }

}  // namespace henge
