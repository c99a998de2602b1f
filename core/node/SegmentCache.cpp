#include "core/node/SegmentCache.h"

#include "core/base/Folders.h"
#include "core/base/Log.h"
#include "core/base/ThreadPool.h"
#include "core/node/CacheLayout.h"
#include "core/node/storage/LocalStorage.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

/// After a reboot they mostly wait for the disk.
constexpr size_t kLeastRestoreThreads = 8;

}  // namespace

SegmentCache::SegmentCache(const NodeSettings& settings, ReaderPool& pool)
    : infoFolder_(settings.infoFolder.value_or(settings.locations.at(0).folder / CacheNames::kInfoFolder)),
      trustsCache_(settings.trustsCache),
      pool_(pool),
      space_(settings.locations, settings.locationStrategy) {
    for (const CacheLocation& location : settings.locations) folders_.push_back(location.folder);
    if (settings.isReadOnly) return;
    for (const Path& folder : folders_) {
        fs::create_directories(folder);
        claim(File::create(folder / CacheNames::kLock), folder);
    }
    fs::create_directories(infoFolder_);
    // Druid would take a lock file here for a descriptor.
    claim(File::openToRead(infoFolder_), infoFolder_);
    for (const Path& folder : folders_) {
        fs::remove_all(folder / CacheNames::kStaging);
        fs::create_directory(folder / CacheNames::kStaging);
    }
}

void SegmentCache::claim(File lock, const Path& folder) {
    if (!locks_.emplace_back(std::move(lock)).tryLock()) {
        fail(ErrorCode::kUnavailable, "Another Henge is using the segment cache in {}.", folder.string());
    }
}

void SegmentCache::requireWritable() const {
    if (locks_.empty()) fail(ErrorCode::kNotAllowed, "The segment cache is open only for reading.");
}

std::vector<SegmentCache::Place> SegmentCache::placesOf(const SegmentId& id) const {
    const auto layouts = cacheFoldersOf(id);
    std::vector<Place> places;
    for (size_t location = 0; location < folders_.size(); ++location) {
        for (const std::string& inside : layouts) {
            std::string folder = fmt::format("{}/{}", folders_[location].native(), inside);
            if (pathExists(folder)) places.push_back({location, std::move(folder)});
        }
    }
    return places;
}

void SegmentCache::check(const SegmentDescriptor& segment, const Place& place, bool shouldOpen) const {
    if (pathExists(fmt::format("{}/{}", place.folder, CacheNames::kDownloadMarker)))
        fail(ErrorCode::kCorrupt, "Its download never ended.");
    if (shouldOpen && !segment.summary().isTombstone) SegmentReader(place.folder, place.folder, pool_.budget());
}

std::shared_ptr<CachedSegment> SegmentCache::enter(SegmentDescriptor descriptor, Place place, int64_t numBytesHeld) {
    space_.add(place.location, descriptor.summary().numBytes - numBytesHeld);
    return std::make_shared<CachedSegment>(std::move(descriptor), std::move(place.folder), pool_, place.location);
}

std::vector<std::shared_ptr<CachedSegment>> SegmentCache::restore() {
    if (!fs::exists(infoFolder_)) return {};
    const std::vector<std::string> names = namesIn(infoFolder_);
    std::vector<std::shared_ptr<CachedSegment>> segments(names.size());
    if (!trustsCache_ && !locks_.empty()) fs::remove(folder() / CacheNames::kIndex);
    const CacheIndex::Contents known(folder() / CacheNames::kIndex);
    std::atomic<size_t> numKnown = 0;
    ThreadPool(std::clamp<size_t>(names.size() / 64, 1, std::max(numUsableCores(), kLeastRestoreThreads)))
        .forEach(names.size(), [&](size_t i) {
            if (const auto* record = known.find(names[i])) segments[i] = restore(*record);
            if (segments[i]) return void(++numKnown);
            const auto restored = attempt([&] { segments[i] = restore(names[i]); });
            if (!restored) logWarning("Skipping {}. {}", (infoFolder_ / names[i]).string(), restored.error().message);
        });
    std::erase(segments, nullptr);
    if (!trustsCache_ || locks_.empty()) return segments;
    index_.emplace(folder() / CacheNames::kIndex, known.numLines(), numKnown);
    if (numKnown != segments.size()) {
        index_->clear();
        for (const auto& segment : segments) indexed(segment);
    }
    return segments;
}

std::shared_ptr<CachedSegment> SegmentCache::restore(const CacheIndex::Record& record) {
    return attempt([&]() -> std::shared_ptr<CachedSegment> {
               SegmentDescriptor descriptor = SegmentDescriptor::fromText(std::string(record.descriptor));
               if (record.location >= folders_.size() || descriptor.id().str() != record.name) return nullptr;
               const std::string nested = storageFolderOf(descriptor.id());
               std::string folder =
                   fmt::format("{}/{}", folders_[record.location].native(), record.isFlat ? record.name : nested);
               return pathExists(folder) ? enter(std::move(descriptor), {record.location, std::move(folder)}) : nullptr;
           })
        .value_or(nullptr);
}

std::shared_ptr<CachedSegment> SegmentCache::indexed(std::shared_ptr<CachedSegment> segment) {
    if (!index_) return segment;
    const std::string name = segment->descriptor().id().str();
    index_->add({name, segment->location(), segment->folder().filename() == name, segment->descriptor().jsonText()});
    return segment;
}

std::shared_ptr<CachedSegment> SegmentCache::restore(const std::string& name) {
    const Path infoFile = infoFolder_ / name;
    // What a kill leaves of a load or a drop is a descriptor that is empty, or has no folder.
    const auto forget = [&] {
        if (!locks_.empty()) fs::remove(infoFile);
        return nullptr;
    };
    std::string text = readFile(infoFile);
    if (text.empty()) return forget();
    SegmentDescriptor descriptor = SegmentDescriptor::fromText(std::move(text));
    if (name != descriptor.id().str()) fail(ErrorCode::kCorrupt, "Its name is not its segment's id.");
    Result<> checked;
    for (Place& place : placesOf(descriptor.id())) {
        checked = attempt([&] { check(descriptor, place, !trustsCache_); });
        if (checked) return enter(std::move(descriptor), std::move(place));
    }
    orThrow(checked);
    if (descriptor.summary().isTombstone) return enter(std::move(descriptor), {0, folders_[0] / name});
    logWarning("The cache has no files for {}.", name);
    return forget();
}

std::shared_ptr<CachedSegment> SegmentCache::adopt(const SegmentDescriptor& descriptor) {
    requireWritable();
    const std::string name = descriptor.id().str();
    for (Place& place : placesOf(descriptor.id())) {
        if (attempt([&] { check(descriptor, place, true); })) {
            writeFile(infoFolder_ / name, descriptor.jsonText());
            return indexed(enter(descriptor, std::move(place)));
        }
    }
    return nullptr;
}

SegmentCache::Staging::Staging(SegmentCache& cache, int64_t numBytes) : cache_(cache) {
    cache.requireWritable();
    Error refusal;
    for (const size_t location : cache.space_.candidates()) {
        const auto taken = attempt([&] {
            folder_ = std::make_unique<TemporaryFolder>(cache.folders_[location] / CacheNames::kStaging);
            location_ = location;
            grow(numBytes);
        });
        if (taken) return;
        refusal = {taken.error().code, refusal.message + (refusal.message.empty() ? "" : " ") + taken.error().message};
    }
    throw Failure(refusal);
}

void SegmentCache::Staging::grow(int64_t numBytes) {
    if (numBytes <= numBytes_) return;
    cache_.space_.reserve(location_, numBytes, numBytes_);
    numBytes_ = numBytes;
}

std::shared_ptr<CachedSegment> SegmentCache::Staging::commit(const SegmentDescriptor& descriptor) {
    const std::string name = descriptor.id().str();
    for (const Place& remains : cache_.placesOf(descriptor.id())) {
        const TemporaryFolder trash(cache_.folders_[remains.location] / CacheNames::kStaging);
        fs::rename(remains.folder, trash.path() / "remains");
    }
    // The descriptor goes first: a start removes one that has no folder, but would never find a folder without one.
    writeFile(cache_.infoFolder_ / name, descriptor.jsonText());
    const Path target = cache_.folders_[location_] / storageFolderOf(descriptor.id());
    fs::create_directories(target.parent_path());
    fs::rename(folder(), target);
    return cache_.indexed(cache_.enter(descriptor, {location_, target}, std::exchange(numBytes_, 0)));
}

void SegmentCache::remove(CachedSegment& segment) {
    requireWritable();
    const SegmentId& id = segment.descriptor().id();
    const Path& location = folders_[segment.location()];
    segment.discard(location / CacheNames::kStaging);
    space_.add(segment.location(), -segment.descriptor().summary().numBytes);
    if (index_) index_->noteRemoval();
    std::error_code leftBehind;
    fs::remove(infoFolder_ / id.str(), leftBehind);

    Path parent = location / storageFolderOf(id);
    for (int level = 0; level < 3 && !leftBehind; ++level) fs::remove(parent = parent.parent_path(), leftBehind);
}

}  // namespace henge
