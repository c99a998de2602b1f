#include "ui/overview/VolumeChart.h"

#include "core/base/Numbers.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

constexpr int64_t kMaxBuckets = 400;

template <class Visit>
void forEachCounted(const ClusterSnapshot& snapshot, Visit visit) {
    for (const auto& chunk : snapshot.segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            const Interval& interval = row.id.interval;
            const bool isBounded =
                interval.start > kEternity.start && interval.end < kEternity.end && !interval.isEmpty();
            if (isBounded && row.usage != Usage::kOvershadowed && row.usage != Usage::kUnused) visit(row);
        }
    }
}

}  // namespace

Volume volumeOf(const ClusterSnapshot& snapshot) {
    Interval span{kEternity.end, kEternity.start};
    Millis shortest = kEternity.end;
    forEachCounted(snapshot, [&](const SegmentRow& row) {
        span = {std::min(span.start, row.id.interval.start), std::max(span.end, row.id.interval.end)};
        shortest = std::min(shortest, row.id.interval.end - row.id.interval.start);
    });
    Volume volume{.chart = {.unit = Unit::kBytes, .isDataTime = true}};
    if (span.isEmpty()) return volume;
    const Millis length = span.end - span.start;
    const Millis bucket = shortest < kDay && length <= 4 * kDay ? kHour : (length / kDay / kMaxBuckets + 1) * kDay;
    const Millis origin = span.start - floorMod(span.start, std::min(bucket, kDay));
    const auto bucketOf = [&](Millis time) { return (time - origin) / bucket; };

    std::vector<DataSourceSummary> largest = snapshot.dataSources;
    std::ranges::stable_sort(largest, std::greater(),
                             [](const DataSourceSummary& each) { return each.segments.numBytes; });
    largest.resize(std::min(largest.size(), kNumSeriesColors));
    for (const DataSourceSummary& dataSource : largest) {
        Series& series = volume.chart.series.emplace_back(Series{toQt(dataSource.name.str()), Series::Style::kSteps});
        for (int64_t index = 0; index <= bucketOf(span.end - 1); ++index)
            series.points.push_back({origin + index * bucket, 0});
    }
    forEachCounted(snapshot, [&](const SegmentRow& row) {
        const auto found = std::ranges::find(largest, row.id.dataSource, &DataSourceSummary::name);
        if (found == largest.end()) return;
        const Interval& interval = row.id.interval;
        const double density = static_cast<double>(row.numBytes) / static_cast<double>(interval.end - interval.start);
        for (int64_t index = bucketOf(interval.start); index <= bucketOf(interval.end - 1); ++index) {
            Series::Point& point = volume.chart.series[found - largest.begin()].points[index];
            const Interval part = interval.clippedTo({point.key, point.key + bucket});
            point.value += density * static_cast<double>(part.end - part.start);
        }
    });
    for (Series& series : volume.chart.series) series.points.push_back({span.end, series.points.back().value});
    volume.bucket = bucket;
    return volume;
}

}  // namespace henge
