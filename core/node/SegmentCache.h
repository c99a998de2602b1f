#pragma once

#include <atomic>
#include <optional>

#include "core/node/CachedSegment.h"

namespace henge {

/// Druid's segment cache on disk: {dataSource}/{start}_{end}/{version}/{partition}/, and a descriptor for each in
/// info_dir. A segment is built in a staging folder and enters by one rename, so it is whole or absent whenever the
/// process ends. Any thread may call, though not two for one segment. Methods throw kIo.
class SegmentCache {
public:
    /// Locks the folder against other processes, unless it is only to be read. `pool` must outlive the segments.
    SegmentCache(Path folder, int64_t maxBytes, bool isReadOnly, ReaderPool& pool);

    /// The segments that an earlier run left. Call it once, before any load.
    std::vector<std::shared_ptr<CachedSegment>> restore();

    /// Room for one segment and a folder to build it in. Both are given back unless it is committed.
    class Staging {
    public:
        /// Throws kOverBudget if it does not fit.
        Staging(SegmentCache& cache, int64_t numBytes);
        ~Staging() { cache_.numBytes_ -= numBytes_; }

        /// Takes room for `numBytes` in all, if it has less. Throws kOverBudget.
        void grow(int64_t numBytes);
        int64_t numBytes() const { return numBytes_; }
        const Path& folder() const { return folder_.path(); }
        std::shared_ptr<CachedSegment> commit(const SegmentDescriptor& descriptor);

    private:
        SegmentCache& cache_;
        TemporaryFolder folder_;
        int64_t numBytes_ = 0;
    };

    void remove(CachedSegment& segment);

    const Path& folder() const { return folder_; }
    int64_t numBytes() const { return numBytes_; }
    int64_t maxBytes() const { return maxBytes_; }
    void setMaxBytes(int64_t maxBytes) { maxBytes_ = maxBytes; }

private:
    Path stagingFolder() const;
    Path folderOf(const SegmentId& id) const;
    Path infoFileOf(const SegmentId& id) const { return folder_ / "info_dir" / id.str(); }

    const Path folder_;
    ReaderPool& pool_;
    std::optional<File> lock_;
    std::atomic<int64_t> numBytes_ = 0;
    std::atomic<int64_t> maxBytes_;
    /// Keeps a drop from removing an empty parent folder that a load is about to use.
    std::mutex layoutMutex_;
};

}  // namespace henge
