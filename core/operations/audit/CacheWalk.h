#pragma once

#include "core/base/ThreadPool.h"
#include "core/operations/audit/CacheAudit.h"

namespace henge {

/// The folders of one cache: absolute, without links, and each once.
struct CacheFolders {
    std::vector<std::string> locations;
    std::vector<std::string> infoFolders;

    /// Throws kInvalidInput unless they exist, and there is an info_dir.
    static CacheFolders of(const AuditRequest& request);
};

struct SegmentFolder {
    std::string path;
    SegmentId id;
    size_t location = 0;
    int64_t numBytes = 0;
    bool hasDownloadMarker = false;
    /// Such as a pipe, on which opening the segment would hang.
    bool hasSpecialFile = false;
};

/// What the locations hold besides descriptors.
struct CacheContents {
    std::vector<SegmentFolder> segments;
    /// Stray files, and what lies in Henge's staging folders.
    std::vector<AuditFinding> leftovers;
    /// A sentence for each folder that could not be listed.
    std::vector<std::string> unknowns;
};

/// Throws kCancelled, and kInvalidInput for a location that holds only what is no part of a cache.
CacheContents walkCache(const CacheFolders& folders, ThreadPool& pool, AuditProgress& progress,
                        const std::stop_token& stop);

}  // namespace henge
