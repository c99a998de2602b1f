#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/model/SegmentDescriptor.h"
#include "core/segment/HotBudget.h"
#include "core/segment/SegmentReader.h"

namespace henge {

/// Keeps the most recently used segments open, since the kernel limits the number of mappings. Any thread may call.
class ReaderPool {
public:
    explicit ReaderPool(int64_t maxHotBytes, size_t maxOpen = 20'000) : budget_(maxHotBytes), maxOpen_(maxOpen) {}

    HotBudget& budget() { return budget_; }
    const HotBudget& budget() const { return budget_; }
    int64_t numMappedBytes() const;

    void touch(const std::shared_ptr<const SegmentReader>& reader);
    void release(const SegmentReader* reader);

private:
    using Readers = std::list<std::shared_ptr<const SegmentReader>>;

    HotBudget budget_;
    const size_t maxOpen_;
    mutable std::mutex mutex_;
    Readers byRecency_;
    std::unordered_map<const SegmentReader*, Readers::iterator> positions_;
    int64_t numMappedBytes_ = 0;
};

/// A segment's files on this machine. A query that holds one can open it even after it was dropped.
class CachedSegment {
public:
    /// `pool` must outlive this.
    CachedSegment(SegmentDescriptor descriptor, std::string folder, ReaderPool& pool, size_t location = 0)
        : descriptor_(std::move(descriptor)), pool_(pool), location_(location), folder_(std::move(folder)) {}
    ~CachedSegment();

    const SegmentDescriptor& descriptor() const { return descriptor_; }

    /// Which of its cache's locations it is in.
    size_t location() const { return location_; }

    /// Any thread may call. Throws as SegmentReader does.
    std::shared_ptr<const SegmentReader> open();

    /// Unmaps it and frees its hot columns, once no query reads it.
    void close();

    Path folder() const;

    /// Moves the files into `trash`, from where they are deleted along with this object. Throws kIo.
    void discard(const Path& trash);

private:
    const SegmentDescriptor descriptor_;
    ReaderPool& pool_;
    const size_t location_;
    mutable std::mutex mutex_;
    /// Not a Path, which keeps each of its parts as well.
    std::string folder_;
    std::weak_ptr<const SegmentReader> reader_;
    std::unique_ptr<TemporaryFolder> discarded_;
};

}  // namespace henge
