#include "core/query/TypeNames.h"
#include "core/query/group/GroupScan.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

class TimeBoundary final : public Query {
public:
    explicit TimeBoundary(const Json& json) : Query(json) {
        if (json.has("filter")) grouping_.filter = parseFilter(json["filter"]);
        const std::string bound = json.optionalText("bound").value_or("");
        const auto add = [&](const char* name, const char* type) {
            grouping_.aggregators.push_back(
                parseAggregator(Json::Object{{"type", type}, {"name", name}, {"fieldName", kTimeColumn}}));
        };
        if (bound != "maxTime") add("minTime", "longMin");
        if (bound != "minTime") add("maxTime", "longMax");
    }

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        const PartialResult result = groupSlices(grouping_, slices, execution).groups;
        if (result.size() == 0) return;
        const QueryContext& context = scope().context;
        const auto bound = [&](size_t index) { return std::get<int64_t>(result.states[index]->finalValue(0)); };
        writer.beginObject();
        writer.key("timestamp");
        context.writeTime(writer, context.isBySegment ? slices[0].open()->interval().start : bound(0));
        writer.key("result");
        writer.beginObject();
        for (size_t i = 0; i < result.states.size(); ++i) {
            writer.key(grouping_.aggregators[i].name);
            context.writeTime(writer, bound(i));
        }
        writer.endObject();
        writer.endObject();
    }

    Grouping grouping_;
};

}  // namespace

std::unique_ptr<Query> parseTimeBoundary(const Json& json, QueryDialect) {
    return std::make_unique<TimeBoundary>(json);
}

}  // namespace henge
