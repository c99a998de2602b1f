#include "core/operations/audit/CacheWalk.h"

#include <mutex>
#include "core/base/Folders.h"
#include "core/node/CacheLayout.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using Kind = AuditFinding::Kind;

/// Of a segment's folder in the nested layout.
constexpr int kSegmentDepth = 4;

std::string existingFolder(const Path& path) {
    if (path.empty()) fail(ErrorCode::kInvalidInput, "A folder's name is empty.");
    if (!pathExists(path)) fail(ErrorCode::kInvalidInput, "There is no folder {}.", path.string());
    if (!fs::is_directory(path))
        fail(ErrorCode::kInvalidInput, "{} is a file, and not a segment cache's folder.", path.string());
    return fs::canonical(path);
}

void addOnce(std::vector<std::string>& folders, std::string folder) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(std::move(folder));
}

/// It does not follow links to folders, which may go round in circles.
int64_t numBytesOf(const std::string& parent, const FolderEntry& entry) {
    if (entry.kind != FolderEntry::Kind::kFolder || entry.isLink) return entry.numBytes;
    const std::string folder = parent + "/" + entry.name;
    int64_t numBytes = 0;
    for (const FolderEntry& child : entriesIn(folder)) numBytes += numBytesOf(folder, child);
    return numBytes;
}

/// Lists one level of all locations at a time, on every thread.
class Walk {
public:
    Walk(const CacheFolders& folders, AuditProgress& progress)
        : folders_(folders),
          progress_(progress),
          hasCacheParts_(folders.locations.size()),
          hasStrays_(folders.locations.size()) {}

    CacheContents run(ThreadPool& pool, const std::stop_token& stop) {
        for (size_t location = 0; location < folders_.locations.size(); ++location) next_.push_back({location});
        while (!next_.empty()) {
            const std::vector<Step> level = std::exchange(next_, {});
            pool.forEach(level.size(), [&](size_t i) {
                if (stop.stop_requested()) fail(ErrorCode::kCancelled, "The audit was cancelled.");
                const Result<> visited = attempt([&] { visit(level[i]); });
                const std::scoped_lock lock(mutex_);
                if (!visited) contents_.unknowns.push_back(visited.error().message);
            });
        }
        for (size_t location = 0; location < folders_.locations.size(); ++location) {
            if (hasStrays_[location] && !hasCacheParts_[location]) {
                fail(ErrorCode::kInvalidInput,
                     "{} is not a segment cache: it holds files, but no segment and no info_dir.",
                     folders_.locations[location]);
            }
        }
        return std::move(contents_);
    }

private:
    struct Step {
        size_t location;
        /// Empty for the location itself.
        std::string inside;
        int depth = 0;
    };

    void visit(const Step& step) {
        const std::string path = folders_.locations[step.location] + (step.depth > 0 ? "/" : "") + step.inside;
        const std::vector<FolderEntry> entries = entriesIn(path);
        if (const std::optional<SegmentId> id = segmentOfCacheFolder(step.inside)) {
            // A datasource's name may look like an id, and then its folder holds only folders.
            const bool isDataSource =
                step.depth == 1 && !entries.empty() && std::ranges::all_of(entries, &FolderEntry::isFolder);
            if (!isDataSource) return takeSegment({path, *id, step.location}, entries);
        }
        AuditFinding stray{Kind::kStray, path};
        std::vector<std::string_view> strayNames;
        for (const FolderEntry& entry : entries) {
            if (step.depth == 0 && takeOwnPart(step.location, entry)) continue;
            if (entry.isFolder() && step.depth < kSegmentDepth) {
                descend(step, path, entry.name);
            } else {
                stray.numBytes += numBytesOf(path, entry);
                strayNames.push_back(entry.name);
            }
        }
        if (strayNames.empty()) return;
        if (strayNames.size() == 1) {
            stray.path += fmt::format("/{}", strayNames[0]);
        } else {
            stray.detail = fmt::format("{} and {} more in this folder; the rest of it may be in use.",
                                       std::ranges::min(strayNames), strayNames.size() - 1);
        }
        const std::scoped_lock lock(mutex_);
        hasStrays_[step.location] = true;
        contents_.leftovers.push_back(std::move(stray));
    }

    void descend(const Step& step, const std::string& parent, const std::string& name) {
        const std::string path = parent + "/" + name;
        const std::scoped_lock lock(mutex_);
        if (std::ranges::count(folders_.infoFolders, path) + std::ranges::count(folders_.locations, path) > 0) return;
        next_.push_back({step.location, step.depth > 0 ? step.inside + "/" + name : name, step.depth + 1});
    }

    /// False if the entry is not one that belongs at the top of a location.
    bool takeOwnPart(size_t location, const FolderEntry& entry) {
        if (entry.name == "lost+found") return true;
        std::vector<AuditFinding> staged;
        if (entry.name == CacheNames::kStaging && entry.isFolder()) {
            const std::string staging = folders_.locations[location] + "/" + entry.name;
            for (const FolderEntry& each : entriesIn(staging)) {
                staged.push_back({Kind::kHalfFinished,
                                  staging + "/" + each.name,
                                  {},
                                  numBytesOf(staging, each),
                                  "Henge clears it at its next start."});
            }
        } else if (entry.name != CacheNames::kInfoFolder && entry.name != CacheNames::kLock &&
                   entry.name != CacheNames::kIndex) {
            return false;
        }
        const std::scoped_lock lock(mutex_);
        hasCacheParts_[location] = true;
        contents_.leftovers.insert(contents_.leftovers.end(), staged.begin(), staged.end());
        return true;
    }

    void takeSegment(SegmentFolder folder, const std::vector<FolderEntry>& entries) {
        for (const FolderEntry& entry : entries) {
            folder.numBytes += numBytesOf(folder.path, entry);
            folder.hasDownloadMarker |= entry.name == CacheNames::kDownloadMarker;
            folder.hasSpecialFile |= entry.kind == FolderEntry::Kind::kOther;
        }
        ++progress_.numFoldersFound;
        const std::scoped_lock lock(mutex_);
        hasCacheParts_[folder.location] = true;
        contents_.segments.push_back(std::move(folder));
    }

    const CacheFolders& folders_;
    AuditProgress& progress_;
    /// Guards all below.
    std::mutex mutex_;
    std::vector<Step> next_;
    CacheContents contents_;
    // By location.
    std::vector<bool> hasCacheParts_;
    std::vector<bool> hasStrays_;
};

}  // namespace

CacheFolders CacheFolders::of(const AuditRequest& request) {
    if (request.locations.empty()) fail(ErrorCode::kInvalidInput, "Name a segment cache's folder.");
    CacheFolders folders;
    if (request.infoFolder) folders.infoFolders.push_back(existingFolder(*request.infoFolder));
    for (const Path& location : request.locations) {
        addOnce(folders.locations, existingFolder(location));
        const Path info = location / CacheNames::kInfoFolder;
        if (!request.infoFolder && pathExists(info)) addOnce(folders.infoFolders, existingFolder(info));
    }
    if (!folders.infoFolders.empty()) return folders;
    const Path first = folders.locations.front();
    if (first.filename() == CacheNames::kInfoFolder) {
        fail(ErrorCode::kInvalidInput, "{} holds a cache's descriptors; name the cache, {}.", first.string(),
             first.parent_path().string());
    }
    // Without descriptors every segment would pass for an orphan, in deep storage too.
    fail(ErrorCode::kInvalidInput,
         "{} is not a segment cache: it has no info_dir. If the descriptors are kept elsewhere, name the server's "
         "first location too, or its druid.segmentCache.infoDir.",
         first.string());
}

CacheContents walkCache(const CacheFolders& folders, ThreadPool& pool, AuditProgress& progress,
                        const std::stop_token& stop) {
    return Walk(folders, progress).run(pool, stop);
}

}  // namespace henge
