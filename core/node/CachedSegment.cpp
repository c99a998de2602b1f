#include "core/node/CachedSegment.h"

namespace henge {

int64_t ReaderPool::numMappedBytes() const {
    const std::scoped_lock lock(mutex_);
    return numMappedBytes_;
}

void ReaderPool::touch(const std::shared_ptr<const SegmentReader>& reader) {
    std::unique_lock lock(mutex_);
    if (const auto found = positions_.find(reader.get()); found != positions_.end()) {
        return byRecency_.splice(byRecency_.begin(), byRecency_, found->second);
    }
    positions_[reader.get()] = byRecency_.insert(byRecency_.begin(), reader);
    numMappedBytes_ += reader->numMappedBytes();
    if (positions_.size() <= maxOpen_) return;
    const std::shared_ptr<const SegmentReader> oldest = byRecency_.back();
    lock.unlock();
    release(oldest.get());
}

void ReaderPool::release(const SegmentReader* reader) {
    const std::scoped_lock lock(mutex_);
    const auto found = positions_.find(reader);
    if (found == positions_.end()) return;
    numMappedBytes_ -= reader->numMappedBytes();
    byRecency_.erase(found->second);
    positions_.erase(found);
}

CachedSegment::~CachedSegment() { close(); }

void CachedSegment::close() {
    const std::scoped_lock lock(mutex_);
    if (const auto reader = reader_.lock()) pool_.release(reader.get());
}

Path CachedSegment::folder() const {
    const std::scoped_lock lock(mutex_);
    return folder_;
}

std::shared_ptr<const SegmentReader> CachedSegment::open() {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const SegmentReader> reader = reader_.lock();
    if (reader && reader->isDamaged()) pool_.release(std::exchange(reader, nullptr).get());
    if (!reader) reader_ = reader = std::make_shared<SegmentReader>(folder_, descriptor_.id().str(), pool_.budget());
    pool_.touch(reader);
    return reader;
}

void CachedSegment::discard(const Path& trash) {
    const std::scoped_lock lock(mutex_);
    auto discarded = std::make_unique<TemporaryFolder>(trash);
    if (std::filesystem::exists(folder_)) std::filesystem::rename(folder_, discarded->path());
    folder_ = discarded->path().string();
    discarded_ = std::move(discarded);
}

}  // namespace henge
