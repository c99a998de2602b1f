#include "core/query/read/TimeIndex.h"
#include "core/query/types/QueryParsers.h"

namespace henge {

namespace {

class DataSourceMetadata final : public Query {
public:
    using Query::Query;

private:
    void runMerged(std::span<const SegmentSlice> slices, const Execution& execution,
                   ValueWriter& writer) const override {
        if (slices.empty()) return;
        // Druid takes each segment's last row, whatever part of the segment was asked for.
        std::vector<Millis> lastTimes(slices.size(), kEternity.start);
        execution.pool.forEach(slices.size(), [&](size_t i) {
            execution.check();
            const SliceWork work(execution, slices[i]);
            const auto segment = slices[i].open();
            segment->guarded([&] {
                BlockReader reader;
                const Column& times = segment->time();
                if (times.numRows() > 0) lastTimes[i] = TimeIndex(times, reader).timeAt(times.numRows() - 1);
            });
        });
        const QueryContext& context = scope().context;
        const Millis last = std::ranges::max(lastTimes);
        writer.beginObject();
        writer.key("timestamp");
        context.writeTime(writer, context.isBySegment ? slices[0].open()->interval().start : last);
        writer.key("result");
        writer.beginObject();
        writer.key("maxIngestedEventTime");
        context.writeTime(writer, last);
        writer.endObject();
        writer.endObject();
    }
};

}  // namespace

std::unique_ptr<Query> parseDataSourceMetadata(const Json& json, QueryDialect) {
    return std::make_unique<DataSourceMetadata>(json);
}

}  // namespace henge
