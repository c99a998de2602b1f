// Writes the history of a million segments on 200 servers, with 1,000 changes in each simulated second.

#include <random>
#include "core/base/Platform.h"
#include "core/base/Units.h"
#include "core/monitor/SnapshotBuilder.h"
#include "core/monitor/history/HistoryReader.h"
#include "core/monitor/history/HistoryWriter.h"

namespace henge {

namespace {

constexpr int kNumSegments = 1'000'000;
constexpr int kNumServers = 200;
constexpr int kNumSeconds = 60;
constexpr int kTicksPerSecond = 5;

SegmentSummary segmentOf(int number) {
    const Millis start = number % 20'000 / 4 * kHour;
    SegmentSummary segment;
    segment.id = {Name(fmt::format("table{:02}", number / 20'000)),
                  {start, start + kHour},
                  Name(formatTime(start + kDay)),
                  number % 4};
    segment.numBytes = int64_t{number} * 7919 % 500'000'000;
    return segment;
}

Name serverOf(int number) { return Name(fmt::format("historical{}:8083", number % kNumServers)); }

void fill(SnapshotBuilder& builder, Millis time) {
    ServersListed servers;
    for (int number = 0; number < kNumServers; ++number) servers.servers.push_back({serverOf(number)});
    builder.apply(servers, time);
    for (int number = 0; number < kNumServers; ++number) builder.apply(InventoryListed{serverOf(number)}, time);
    for (int number = 0; number < kNumSegments; ++number) {
        const SegmentSummary segment = segmentOf(number);
        for (const int copy : {0, 1})
            builder.apply(InventoryChanged{serverOf(number + copy), SegmentAction::kLoad, segment}, time);
    }
}

double cpuMillisOf(const std::function<void()>& work) {
    const int64_t before = usageOfThisThread().cpuMicros;
    work();
    return static_cast<double>(usageOfThisThread().cpuMicros - before) / 1000;
}

void run() {
    const TemporaryFolder folder;
    const Path path = folder.path() / "large.henge";
    Millis time = now();
    SnapshotBuilder builder;
    fill(builder, time);
    auto snapshot = builder.publish();
    const int64_t memoryBefore = memoryOfThisProcess().privateBytes;
    HistoryWriter writer(path, HistoryFile::Access::kWriteShared, "benchmark", INT32_MAX);
    const double checkpointMillis = cpuMillisOf([&] {
        writer.write(snapshot, time);
        writer.commit(time);
    });
    const HistoryReader reader(path);
    const int64_t checkpointBytes = reader.numBytes();
    fmt::print("A checkpoint: {} of CPU, {}\n", formatDuration(checkpointMillis), formatBytes(checkpointBytes));

    std::mt19937 random(1);
    double writingMillis = 0;
    for (int tick = 1; tick <= kNumSeconds * kTicksPerSecond; ++tick) {
        for (int move = 0; move < 500 / kTicksPerSecond; ++move) {
            const auto number = static_cast<int>(random() % kNumSegments);
            builder.apply(InventoryChanged{serverOf(number + 2), SegmentAction::kLoad, segmentOf(number)}, ++time);
            builder.apply(InventoryChanged{serverOf(number), SegmentAction::kDrop, segmentOf(number)}, ++time);
        }
        snapshot = builder.publish();
        writingMillis += cpuMillisOf([&] {
            writer.write(snapshot, time);
            if (tick % kTicksPerSecond == 0) writer.commit(time);
        });
    }
    fmt::print("A second of changes: {} of CPU, {}\n", formatDuration(writingMillis / kNumSeconds),
               formatBytes((reader.numBytes() - checkpointBytes) / kNumSeconds));
    const int64_t memoryAfter = memoryOfThisProcess().privateBytes;
    fmt::print("Memory: {} before writing, {} after\n", formatBytes(memoryBefore), formatBytes(memoryAfter));
    const double seekMillis = cpuMillisOf([&] { snapshot = reader.snapshotAt(time); });
    fmt::print("A seek to {} segments: {} of CPU, {} more memory\n", snapshot->segments.size(),
               formatDuration(seekMillis), formatBytes(memoryOfThisProcess().privateBytes - memoryAfter));
}

}  // namespace

}  // namespace henge

int main() { henge::run(); }
