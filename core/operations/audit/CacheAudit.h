#pragma once

#include <atomic>
#include <stop_token>
#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/model/ClusterSnapshot.h"
#include "core/operations/audit/AuditFinding.h"

namespace henge {

struct AuditRequest {
    /// All locations of one server, in the order of its settings.
    std::vector<Path> locations;
    /// druid.segmentCache.infoDir, if it is set.
    std::optional<Path> infoFolder;
    /// Null, or the embedded node's, leaves the metadata out.
    std::shared_ptr<const ClusterSnapshot> cluster;
    std::optional<Name> onlyDataSource;
};

/// Any thread may read it while the audit runs.
struct AuditProgress {
    std::atomic<int64_t> numFoldersFound = 0;
    /// 0 until all folders have been found.
    std::atomic<int64_t> numToCheck = 0;
    std::atomic<int64_t> numChecked = 0;
};

struct CacheAudit {
    /// Segments' folders, whatever their state.
    Holding held;
    int64_t numDescriptors = 0;
    /// Those in a format that Henge does not read. Their sizes were checked.
    int64_t numNotOpened = 0;
    bool isComparedWithCluster = false;
    /// By kind, then path.
    std::vector<AuditFinding> findings;
    /// A sentence for each part that could not be checked.
    std::vector<std::string> unknowns;

    /// One to three sentences: what was checked, and how much is wrong.
    std::string summary() const;
};

/// Checks files against descriptors against the cluster's metadata. It neither writes nor locks, so the cache's server
/// may be running. Blocks. Errors: kInvalidInput for a folder that is no cache, kIo, kCancelled.
Result<CacheAudit> auditCache(const AuditRequest& request, AuditProgress& progress, const std::stop_token& stop);

}  // namespace henge
