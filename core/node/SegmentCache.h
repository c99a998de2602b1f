#pragma once

#include <optional>
#include "core/node/CacheIndex.h"
#include "core/node/CacheSpace.h"
#include "core/node/CachedSegment.h"

namespace henge {

/// Druid's segment cache on disk: a folder for each segment in one of several locations, and a descriptor for each in
/// info_dir. A segment is built in a staging folder and enters by one rename, so it is whole or absent whenever the
/// process ends. Any thread may call, but `adopt`, `commit` and `remove` only one at a time. Methods throw kIo.
class SegmentCache {
public:
    /// Locks the folders against other processes, unless they are only to be read. `pool` must outlive the segments.
    SegmentCache(const NodeSettings& settings, ReaderPool& pool);

    /// The segments that an earlier run left, Druid's too. Call it once, before any load.
    std::vector<std::shared_ptr<CachedSegment>> restore();

    /// Takes in a segment whose files are here whole although no descriptor lists them. Null if they are not.
    std::shared_ptr<CachedSegment> adopt(const SegmentDescriptor& descriptor);

    /// Room for one segment and a folder to build it in. Both are given back unless it is committed.
    class Staging {
    public:
        /// Takes the first location that will do. Throws kOverBudget if it fits in none.
        Staging(SegmentCache& cache, int64_t numBytes);
        Staging(const Staging&) = delete;
        Staging& operator=(const Staging&) = delete;
        ~Staging() { cache_.space_.add(location_, -numBytes_); }

        /// Takes room for `numBytes` in all, if it has less. Throws kOverBudget.
        void grow(int64_t numBytes);
        int64_t numBytes() const { return numBytes_; }
        const Path& folder() const { return folder_->path(); }
        std::shared_ptr<CachedSegment> commit(const SegmentDescriptor& descriptor);

    private:
        SegmentCache& cache_;
        size_t location_ = 0;
        std::unique_ptr<TemporaryFolder> folder_;
        int64_t numBytes_ = 0;
    };

    void remove(CachedSegment& segment);

    /// The first location's.
    const Path& folder() const { return folders_[0]; }
    int64_t numBytes() const { return space_.numBytes(); }
    int64_t maxBytes() const { return space_.maxBytes(); }
    /// For a cache of one location.
    void setMaxBytes(int64_t maxBytes) { space_.setMaxBytes(0, maxBytes); }

private:
    struct Place {
        size_t location;
        std::string folder;
    };

    void claim(File lock, const Path& folder);
    void requireWritable() const;
    std::shared_ptr<CachedSegment> restore(const std::string& name);
    /// Null if the record is of no use.
    std::shared_ptr<CachedSegment> restore(const CacheIndex::Record& record);
    std::shared_ptr<CachedSegment> indexed(std::shared_ptr<CachedSegment> segment);
    /// The folders that there are for a segment, in any location and either layout.
    std::vector<Place> placesOf(const SegmentId& id) const;
    /// Throws unless the files can be served.
    void check(const SegmentDescriptor& segment, const Place& place, bool shouldOpen) const;
    std::shared_ptr<CachedSegment> enter(SegmentDescriptor descriptor, Place place, int64_t numBytesHeld = 0);

    std::vector<Path> folders_;
    const Path infoFolder_;
    const bool trustsCache_;
    ReaderPool& pool_;
    CacheSpace space_;
    std::vector<File> locks_;
    /// Only for a cache that is trusted, and written.
    std::optional<CacheIndex> index_;
};

}  // namespace henge
