#include "core/node/SegmentCache.h"

#include "core/base/JsonParser.h"
#include "core/base/Log.h"
#include "core/base/Units.h"
#include "core/node/storage/LocalStorage.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

}  // namespace

SegmentCache::SegmentCache(Path folder, int64_t maxBytes, bool isReadOnly, ReaderPool& pool)
    : folder_(std::move(folder)), pool_(pool), maxBytes_(maxBytes) {
    if (isReadOnly) return;
    fs::create_directories(folder_ / "info_dir");
    if (!lock_.emplace(File::create(folder_ / ".lock")).tryLock()) {
        fail(ErrorCode::kUnavailable, "Another Henge is using the segment cache in {}.", folder_.string());
    }
    fs::remove_all(stagingFolder());
    fs::create_directory(stagingFolder());
}

Path SegmentCache::stagingFolder() const {
    if (!lock_) fail(ErrorCode::kNotAllowed, "The segment cache is open only for reading.");
    return folder_ / ".staging";
}

Path SegmentCache::folderOf(const SegmentId& id) const { return folder_ / storageFolderOf(id); }

std::vector<std::shared_ptr<CachedSegment>> SegmentCache::restore() {
    std::vector<std::shared_ptr<CachedSegment>> segments;
    if (!fs::exists(folder_ / "info_dir")) return segments;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "info_dir")) {
        const auto restored = attempt([&] {
            SegmentDescriptor descriptor = SegmentDescriptor::fromJson(parseJson(readFile(entry.path())));
            if (entry.path() != infoFileOf(descriptor.id()))
                fail(ErrorCode::kCorrupt, "Its name is not its segment's id.");
            const Path folder = folderOf(descriptor.id());
            if (!fs::exists(folder) || fs::exists(folder / "downloadStartMarker")) {
                fail(ErrorCode::kCorrupt, "Its segment was never loaded whole.");
            }
            numBytes_ += descriptor.summary().numBytes;
            segments.push_back(std::make_shared<CachedSegment>(std::move(descriptor), folder, pool_));
        });
        if (!restored) logWarning("Skipping {}. {}", entry.path().string(), restored.error().message);
    }
    return segments;
}

SegmentCache::Staging::Staging(SegmentCache& cache, int64_t numBytes) : cache_(cache), folder_(cache.stagingFolder()) {
    grow(numBytes);
}

void SegmentCache::Staging::grow(int64_t numBytes) {
    if (numBytes <= numBytes_) return;
    int64_t used = cache_.numBytes_;
    do {
        const int64_t maxBytes = cache_.maxBytes_;
        if (numBytes - numBytes_ > maxBytes - used) {
            fail(ErrorCode::kOverBudget, "The segment cache is full: {} of its {} is free, and this segment needs {}.",
                 formatBytes(std::max<int64_t>(maxBytes - used + numBytes_, 0)), formatBytes(maxBytes),
                 formatBytes(numBytes));
        }
    } while (!cache_.numBytes_.compare_exchange_weak(used, used + numBytes - numBytes_));
    numBytes_ = numBytes;
}

std::shared_ptr<CachedSegment> SegmentCache::Staging::commit(const SegmentDescriptor& descriptor) {
    const Path target = cache_.folderOf(descriptor.id());
    fs::remove_all(target);
    // The descriptor goes first: a start skips one that has no folder, but would never find a folder without one.
    writeFile(cache_.infoFileOf(descriptor.id()), descriptor.jsonText());
    {
        const std::scoped_lock lock(cache_.layoutMutex_);
        fs::create_directories(target.parent_path());
        fs::rename(folder(), target);
    }
    numBytes_ -= descriptor.summary().numBytes;
    return std::make_shared<CachedSegment>(descriptor, target, cache_.pool_);
}

void SegmentCache::remove(CachedSegment& segment) {
    const SegmentId& id = segment.descriptor().id();
    segment.discard(stagingFolder());
    numBytes_ -= segment.descriptor().summary().numBytes;
    std::error_code leftBehind;
    fs::remove(infoFileOf(id), leftBehind);
    const std::scoped_lock lock(layoutMutex_);
    Path parent = folderOf(id);
    for (int level = 0; level < 3 && !leftBehind; ++level) fs::remove(parent = parent.parent_path(), leftBehind);
}

}  // namespace henge
