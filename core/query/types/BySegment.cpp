#include "core/query/types/BySegment.h"

namespace henge {

void writeSegmentResults(ValueWriter& writer, const QueryContext& context, const SegmentSlice& slice,
                         Millis segmentStart, const std::function<void()>& writeResults) {
    writer.beginObject();
    writer.key("timestamp");
    context.writeTime(writer, segmentStart);
    writer.key("result");
    writer.beginObject();
    writer.key("results");
    writer.beginArray();
    writeResults();
    writer.endArray();
    writer.key("segment");
    writer.string(slice.segmentId);
    writer.key("interval");
    writer.string(formatInterval(slice.interval));
    writer.endObject();
    writer.endObject();
}

std::vector<StartedSlice> bySegmentStart(std::span<const SegmentSlice> slices, const Execution& execution,
                                         bool isDescending) {
    std::vector<StartedSlice> started(slices.size());
    execution.pool.forEach(slices.size(), [&](size_t i) {
        execution.check();
        const SliceWork work(execution, slices[i]);
        started[i] = {&slices[i], slices[i].open()->interval().start};
    });
    std::ranges::stable_sort(started, {},
                             [&](const auto& each) { return isDescending ? -each.segmentStart : each.segmentStart; });
    return started;
}

}  // namespace henge
