#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/query/StringOrder.h"
#include "core/query/TypeNames.h"
#include "core/query/types/Having.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

struct SortColumn {
    size_t column;
    bool isDescending = false;
    /// For a dimension whose order is not that of its ids.
    std::optional<StringOrder> asText;
};

class GroupBy final : public Query {
public:
    explicit GroupBy(const Json& json)
        : Query(json),
          output_(json, json.list("dimensions")),
          isOutermost_(scope().context.flagOr("groupByOutermost", true) && !scope().context.isBySegment),
          writesArrays_(scope().context.flagOr("resultAsArray", false)),
          sortsByDimensionsFirst_(scope().context.flagOr("sortByDimsFirst", false)) {
        const QueryContext& context = scope().context;
        refuseMember(json, "subtotalsSpec");
        if (isOutermost_) refuseMember(context.json, "timestampResultField");
        if (output_.find(kTimeColumn)) fail(ErrorCode::kInvalidInput, "__time cannot be an output name.");
        output_.grouping.mergesAsRows = false;
        output_.grouping.allowsMultiValue = context.flagOr("groupByEnableMultiValueUnnesting", true);
        Granularity& granularity = output_.grouping.granularity;
        hasSummaryRow_ = granularity.isAll() && output_.grouping.dimensions.empty() && !context.isBySegment &&
                         !context.flagOr("hasDroppedDimensions", false);
        if (!context.text("fudgeTimestamp").empty()) {
            onlyTime_ = context.integerOr("fudgeTimestamp", 0);
            granularity = {};
        } else if (granularity.isAll()) {
            onlyTime_ = scope().intervals.empty() ? 0 : scope().intervals[0].start;
        }
        if (json.has("having")) having_ = parseHaving(json["having"], output_);
        if (json.has("limitSpec")) parseLimitSpec(json["limitSpec"]);
        if (offset_ > 0) hasSummaryRow_ = false;
        if (!isOutermost_) keepOnlyWhatIsPushedDown();
    }

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        PartialResult groups = groupSlices(output_.grouping, slices, execution).groups;
        if (groups.size() == 0 && hasSummaryRow_) groups = output_.emptyGroup();
        const ResultRows rows(output_, groups, scope().context);
        std::vector<uint32_t> order = ascendingIndexes(groups.size());
        if (having_) std::erase_if(order, [&](uint32_t row) { return !having_(rows, row); });

        const size_t end = std::min(order.size(), offset_ + limit_);
        if (!sortColumns_.empty() || (sortsByDimensionsFirst_ && !onlyTime_)) {
            const auto isBefore = [&](uint32_t left, uint32_t right) { return compare(groups, rows, left, right) < 0; };
            if (end < order.size() / 4) {
                std::ranges::partial_sort(order, order.begin() + static_cast<ptrdiff_t>(end), isBefore);
            } else {
                std::ranges::stable_sort(order, isBefore);
            }
        }
        for (size_t i = offset_; i < end; ++i) {
            if (i % 4096 == 0) execution.check();
            writeRow(writer, onlyTime_.value_or(groups.times[order[i]]), rows, order[i]);
        }
    }

    void parseLimitSpec(const Json& json) {
        const std::string type = json.optionalText("type").value_or("NoopLimitSpec");
        if (type == "NoopLimitSpec") return;
        if (type != "default") refuseType("limitSpec type", type, "");
        const int64_t limit = json.integerOr("limit", kNoLimit);
        const int64_t offset = json.integerOr("offset", 0);
        if (limit <= 0 || offset < 0)
            fail(ErrorCode::kInvalidInput, "\"limit\" must be positive, and \"offset\" not negative.");
        limit_ = limit;
        offset_ = offset;
        for (const Json& column : json.list("columns")) sortColumns_.push_back(parseSortColumn(column));
        // A limitSpec that names no column still sorts, by time.
        if (sortColumns_.empty() && isOutermost_) sortsByDimensionsFirst_ = false;
    }

    SortColumn parseSortColumn(const Json& json) const {
        const std::string name = json.isObject() ? json.text("dimension") : json.asString();
        const auto column = output_.find(name);
        if (!column) fail(ErrorCode::kInvalidInput, "The query sorts by \"{}\", which it does not compute.", name);
        const std::string direction = asciiLower(json.optionalText("direction").value_or("asc"));
        const bool isDescending = !std::string_view("ascending").starts_with(direction);
        if (isDescending && !std::string_view("descending").starts_with(direction))
            refuseType("direction", direction, "");
        if (*column >= output_.firstAggregator()) return {*column, isDescending};
        const StringOrder order = parseStringOrder(json["dimensionOrder"]);
        const bool isString = output_.columns[*column].type == ValueType::kString;
        const bool isNatural = order == (isString ? StringOrder::kLexicographic : StringOrder::kNumeric);
        return {*column, isDescending, isNatural ? std::nullopt : std::optional(order)};
    }

    /// A Broker applies the rest itself, once it has merged its servers' answers.
    void keepOnlyWhatIsPushedDown() {
        const auto isDimension = [&](const SortColumn& sort) { return sort.column < output_.firstAggregator(); };
        const bool isPushedDown = limit_ != kNoLimit && !scope().context.isBySegment && !having_ &&
                                  std::ranges::all_of(sortColumns_, isDimension) &&
                                  scope().context.flagOr("applyLimitPushDown", true);
        if (scope().context.flagOr("forceLimitPushDown", false))
            refuseMember(scope().context.json, "forceLimitPushDown");
        limit_ = isPushedDown ? limit_ + offset_ : kNoLimit;
        offset_ = 0;
        having_ = {};
        if (!isPushedDown) sortColumns_.clear();
    }

    int compare(const PartialResult& groups, const ResultRows& rows, uint32_t left, uint32_t right) const {
        const int byTime = threeWay(groups.times[left], groups.times[right]);
        if (byTime != 0 && !sortsByDimensionsFirst_) return byTime;
        for (const auto& [column, isDescending, asText] : sortColumns_) {
            int order = 0;
            if (column < groups.keys.size() && !asText) {
                order = threeWay(groups.keys[column].ids[left], groups.keys[column].ids[right]);
            } else if (const Value first = rows.at(column, left), second = rows.at(column, right);
                       asText && !isNull(first) && !isNull(second)) {
                order = compareStrings(*asText, toText(first), toText(second));
            } else {
                order = compareValues(first, second);
            }
            if (order != 0) return isDescending ? -order : order;
        }
        if (byTime != 0 && !sortColumns_.empty() && isOutermost_) return byTime;
        for (size_t key = 0; byTime != 0 && key < groups.keys.size(); ++key) {
            if (const int order = threeWay(groups.keys[key].ids[left], groups.keys[key].ids[right])) return order;
        }
        return threeWay(left, right);
    }

    void writeRow(ValueWriter& writer, Millis time, const ResultRows& rows, uint32_t row) const {
        const size_t numColumns = isOutermost_ ? output_.columns.size() : output_.firstPostAggregator();
        if (writesArrays_) {
            writer.beginArray();
            if (!onlyTime_) writer.integer(time);
            for (size_t column = 0; column < numColumns; ++column) rows.writeValueAt(writer, column, row);
            writer.endArray();
            return;
        }
        writer.beginObject();
        writer.key("version");
        writer.string("v1");
        writer.key("timestamp");
        scope().context.writeTime(writer, time, output_.grouping.granularity.zone());
        writer.key("event");
        writer.beginObject();
        rows.writeMembers(writer, row, numColumns);
        writer.endObject();
        writer.endObject();
    }

    static constexpr size_t kNoLimit = INT32_MAX;

    GroupedOutput output_;
    bool isOutermost_;
    bool writesArrays_;
    bool sortsByDimensionsFirst_;
    bool hasSummaryRow_ = false;
    /// The time of every row, when they all have one.
    std::optional<Millis> onlyTime_;
    Having having_;
    std::vector<SortColumn> sortColumns_;
    size_t limit_ = kNoLimit;
    size_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Query> parseGroupBy(const Json& json, QueryDialect) { return std::make_unique<GroupBy>(json); }

}  // namespace henge
