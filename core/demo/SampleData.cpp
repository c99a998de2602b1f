#include "core/demo/SampleData.h"

#include <mutex>

#include "core/base/Numbers.h"
#include "core/base/Platform.h"
#include "core/base/ThreadPool.h"
#include "core/demo/ShopTraffic.h"
#include "core/node/storage/LocalStorage.h"

namespace henge {

namespace {

constexpr int kRequestsPerOrder = 20;

SegmentDescriptor push(const SegmentContents& contents, std::string_view table, const Path& deepStorage) {
    const SegmentId id{Name(table), contents.interval, Name(formatTime(contents.interval.end))};
    const Path folder = std::filesystem::absolute(deepStorage) / storageFolderOf(id);
    std::filesystem::create_directories(folder);
    const TemporaryFolder files(folder);
    writeSegment(contents, files.path());
    zipFolder(files.path(), folder / "index.zip");
    std::vector<std::string> dimensions;
    dimensions.reserve(contents.columns.size());
    for (const ColumnValues& column : contents.columns) dimensions.push_back(column.name);
    return SegmentDescriptor::ofLocalFiles({id, StoredSegment(files.path()).numBytes(), 1}, folder / "index.zip",
                                           dimensions, {});
}

}  // namespace

Result<> writeSampleData(const Path& deepStorage, const SampleOptions& options, const std::stop_token& stop,
                         const std::function<void(const SegmentDescriptor&, int, int)>& onSegment) {
    return attempt([&] {
        const Millis end = options.until - floorMod(options.until, kDay);
        const int numTotal = 2 * options.numDays;
        std::mutex mutex;
        int numDone = 0;
        ThreadPool(numUsableCores()).forEach(numTotal, [&](size_t task) {
            if (stop.stop_requested()) fail(ErrorCode::kCancelled, "Writing the sample data was cancelled.");
            const Millis day = end - (static_cast<Millis>(task) / 2 + 1) * kDay;
            const SegmentDescriptor segment =
                task % 2 == 0
                    ? push(webRequestsOn(day, options.numRowsPerDay, options.seed), "web_requests", deepStorage)
                    : push(ordersOn(day, options.numRowsPerDay / kRequestsPerOrder, options.seed), "orders",
                           deepStorage);
            const std::scoped_lock lock(mutex);
            onSegment(segment, ++numDone, numTotal);
        });
    });
}

}  // namespace henge
