// Times what the segments table's worker does for a filter or a sort: search_benchmark [NUM_SEGMENTS [PARTITIONS]]

#include <fmt/core.h>
#include "core/base/Numbers.h"
#include "core/diagnosis/search/Coverage.h"
#include "core/model/SegmentTableEditor.h"

namespace henge {

namespace {

std::shared_ptr<const ClusterSnapshot> simulate(int64_t numSegments, int64_t numPartitions) {
    constexpr int64_t kNumDataSources = 50;
    constexpr int64_t kNumServers = 200;
    const int64_t numEach = (numSegments + kNumDataSources - 1) / kNumDataSources;
    const auto server = [](int64_t number) { return Name(fmt::format("historical-{}:8083", number % kNumServers)); };
    SegmentTableEditor editor;
    for (int64_t number = 0; number < numSegments; ++number) {
        const Millis start = parseTime("2020") + number % numEach / numPartitions * kHour;
        const SegmentId id{Name(fmt::format("table_{:02}", number / numEach)),
                           {start, start + kHour},
                           Name(formatTime(start / kDay * kDay)),
                           static_cast<int32_t>(number % numPartitions)};
        editor.put({{id, number * 7919 % 500'000'000}, Usage::kUsed, 2, 0, {server(number), server(number + 7)}});
    }
    return std::make_shared<ClusterSnapshot>(ClusterSnapshot{.segments = editor.publish()});
}

void time(std::string_view name, const std::function<size_t()>& work) {
    std::vector<double> millis(7);
    size_t numFound = 0;
    for (double& each : millis) {
        const Stopwatch stopwatch;
        numFound = work();
        each = stopwatch.elapsedMillis();
    }
    std::ranges::sort(millis);
    fmt::print("{:<36} {:6.1f} ms {:>9} found\n", name, millis[millis.size() / 2], numFound);
}

void run(int64_t numSegments, int64_t numPartitions) {
    const SegmentSearch search(simulate(numSegments, numPartitions));
    for (const char* filter : {"table_07", "2020-02 served", "historical-17:", "07_2020-01 _3", "nothing"})
        time(fmt::format("filter \"{}\"", filter), [&] { return search.find(filter, {}, false, {}).size(); });
    for (const auto& [name, by] :
         {std::pair("sort by interval", SegmentField::kInterval), std::pair("sort by size", SegmentField::kSize),
          std::pair("sort by server", SegmentField::kServers), std::pair("sort by version", SegmentField::kVersion)})
        time(name, [&, field = by] { return search.find("", field, true, {}).size(); });
    time("group by server", [&] { return search.group("", SegmentField::kServers, {}).size(); });
    time("timeline", [&] { return coverageOf(search, "", {}, 300, {}).lanes.size(); });
}

}  // namespace

}  // namespace henge

int main(int argc, char** argv) {
    const auto argument = [&](int index, int64_t fallback) {
        return std::max<int64_t>(index < argc ? henge::parseLong(argv[index]).value_or(fallback) : fallback, 1);
    };
    henge::run(argument(1, 1'000'000), argument(2, 10));
}
