#include "core/operations/audit/CacheAudit.h"

#include <mutex>
#include <unordered_map>
#include "core/base/Folders.h"
#include "core/base/Platform.h"
#include "core/base/Units.h"
#include "core/node/CacheLayout.h"
#include "core/operations/audit/CacheWalk.h"
#include "core/segment/HotBudget.h"
#include "core/segment/SegmentReader.h"

namespace henge {

namespace {

using Kind = AuditFinding::Kind;

/// They mostly wait for the disk.
constexpr size_t kLeastThreads = 8;
constexpr size_t kMaxDescriptorBytes = size_t{16} << 20;

struct DescriptorFile {
    std::string path;
    FolderEntry entry;
    /// Nothing if the file went while the audit ran.
    std::optional<Result<SegmentSummary>> content;
};

/// All that the cache holds under one id.
struct Case {
    std::vector<const DescriptorFile*> descriptors;
    std::vector<const SegmentFolder*> folders;
};

Result<SegmentSummary> readDescriptor(const DescriptorFile& file) {
    if (file.entry.kind != FolderEntry::Kind::kFile) return failed(ErrorCode::kCorrupt, "It is not a file.");
    if (file.entry.numBytes == 0) return failed(ErrorCode::kCorrupt, "It is empty.");
    return attempt([&] { return SegmentDescriptor::fromText(readFile(file.path, kMaxDescriptorBytes)).summary(); });
}

std::string sizesText(int64_t numBytes, std::string_view source, int64_t numStated) {
    return fmt::format("The files hold {} bytes, and {} says {}.", formatCount(numBytes), source,
                       formatCount(numStated));
}

/// Whether the folder is in a format that Druid writes and Henge does not read, as opposed to damaged.
bool isOtherFormat(const std::string& folder) {
    if (pathExists(folder + "/druid.segment")) return true;
    const std::string version = readFile(folder + "/version.bin");
    return version.size() == 4 && version.starts_with(std::string(3, '\0')) && version[3] >= 1 && version[3] <= 10;
}

class Auditor {
public:
    Auditor(const AuditRequest& request, AuditProgress& progress, std::stop_token stop)
        : request_(request), progress_(progress), stop_(std::move(stop)), folders_(CacheFolders::of(request)) {}

    CacheAudit run() {
        noteCluster();
        CacheContents contents = walkCache(folders_, pool_, progress_, stop_);
        audit_.unknowns.insert(audit_.unknowns.end(), contents.unknowns.begin(), contents.unknowns.end());
        if (!request_.onlyDataSource) audit_.findings = std::move(contents.leftovers);
        const std::vector<DescriptorFile> descriptors = readDescriptors(std::ssize(contents.segments));
        const std::vector<Case> cases = match(descriptors, contents.segments);
        progress_.numToCheck = std::ssize(descriptors) + std::ssize(cases);
        forEach(cases.size(), [&](size_t i) { judge(cases[i]); });
        std::ranges::sort(audit_.findings, {}, [](const AuditFinding& each) { return std::tie(each.kind, each.path); });
        std::ranges::sort(audit_.unknowns);
        return std::move(audit_);
    }

private:
    void forEach(size_t count, const std::function<void(size_t)>& task) {
        pool_.forEach(count, [&](size_t i) {
            if (stop_.stop_requested()) fail(ErrorCode::kCancelled, "The audit was cancelled.");
            const Result<> done = attempt([&] { task(i); });
            ++progress_.numChecked;
            if (done) return;
            const std::scoped_lock lock(mutex_);
            audit_.unknowns.push_back(done.error().message);
        });
    }

    void noteCluster() {
        if (!request_.cluster || request_.cluster->isStandalone) return;
        const Freshness& metadata = request_.cluster->usedSegments;
        audit_.isComparedWithCluster = metadata.state == Freshness::State::kLive;
        if (audit_.isComparedWithCluster) return;
        audit_.unknowns.push_back("Cannot tell which segments the cluster uses. " +
                                  (metadata.problem.empty() ? "Its list has not been read yet." : metadata.problem));
    }

    std::vector<DescriptorFile> readDescriptors(int64_t numFolders) {
        std::vector<DescriptorFile> files;
        for (const std::string& folder : folders_.infoFolders) {
            for (FolderEntry& entry : entriesIn(folder)) files.push_back({folder + "/" + entry.name, std::move(entry)});
        }
        progress_.numToCheck = std::ssize(files) + std::max(std::ssize(files), numFolders);
        forEach(files.size(), [&](size_t i) {
            Result<SegmentSummary> content = readDescriptor(files[i]);
            if (content || files[i].entry.isLink || pathExists(files[i].path)) files[i].content = std::move(content);
        });
        return files;
    }

    bool isWanted(const std::optional<SegmentId>& id) const {
        return !request_.onlyDataSource || (id && id->dataSource == *request_.onlyDataSource);
    }

    std::vector<Case> match(const std::vector<DescriptorFile>& descriptors, const std::vector<SegmentFolder>& folders) {
        std::vector<Case> cases;
        std::unordered_map<std::string, size_t> positions;
        const auto caseOf = [&](const std::string& id) -> Case& {
            const auto [position, isNew] = positions.try_emplace(id, cases.size());
            return isNew ? cases.emplace_back() : cases[position->second];
        };
        for (const DescriptorFile& file : descriptors) {
            if (!file.content || !isWanted(idOf(file))) continue;
            ++audit_.numDescriptors;
            caseOf(*file.content ? (*file.content)->id.str() : file.entry.name).descriptors.push_back(&file);
        }
        for (const SegmentFolder& folder : folders) {
            if (!isWanted(folder.id)) continue;
            audit_.held.add(1, folder.numBytes);
            caseOf(folder.id.str()).folders.push_back(&folder);
        }
        return cases;
    }

    static std::optional<SegmentId> idOf(const DescriptorFile& file) {
        return *file.content ? (*file.content)->id : segmentOfCacheFolder(file.entry.name);
    }

    void report(AuditFinding finding) {
        const std::scoped_lock lock(mutex_);
        audit_.findings.push_back(std::move(finding));
    }

    void report(Kind kind, const SegmentFolder& folder, std::string detail = {}) {
        report({kind, folder.path, folder.id, folder.numBytes, std::move(detail)});
    }

    void judge(const Case& each) {
        std::vector<const SegmentFolder*> whole;
        for (const SegmentFolder* folder : each.folders) {
            if (!folder->hasDownloadMarker) {
                whole.push_back(folder);
            } else if (pathExists(fmt::format("{}/{}", folder->path, CacheNames::kDownloadMarker))) {
                report(Kind::kHalfFinished, *folder);
            }
        }
        // The order in which a start looks.
        std::ranges::sort(whole, {}, [](const SegmentFolder* folder) {
            return std::pair(folder->location, folder->path.ends_with(folder->id.str()));
        });

        const DescriptorFile* sound = nullptr;
        for (const DescriptorFile* file : each.descriptors) {
            if (*file->content && file->entry.name == (*file->content)->id.str()) {
                sound = file;
            } else if (*file->content) {
                const SegmentId& id = (*file->content)->id;
                report({Kind::kMisnamedDescriptor, file->path, id, file->entry.numBytes,
                        "It describes " + id.str() + "."});
            } else {
                report({Kind::kUnreadableDescriptor, file->path, idOf(*file), file->entry.numBytes,
                        file->content->error().message});
            }
        }
        if (!sound) {
            for (const SegmentFolder* folder : whole) judgeUnlisted(*folder, !each.descriptors.empty());
        } else if (each.folders.empty()) {
            judgeAbsent(*sound);
        } else {
            judgeCopies(**sound->content, whole);
        }
    }

    // A running server loads and drops meanwhile, so these two look again before they report.

    void judgeUnlisted(const SegmentFolder& folder, bool hasFaultyDescriptor) {
        if (hasFaultyDescriptor)
            return report(Kind::kOrphan, folder, "Its descriptor is misnamed or unreadable; mend that first.");
        const auto lists = [&](const std::string& info) { return pathExists(info + "/" + folder.id.str()); };
        if (pathExists(folder.path) && std::ranges::none_of(folders_.infoFolders, lists)) report(Kind::kOrphan, folder);
    }

    void judgeAbsent(const DescriptorFile& file) {
        const SegmentSummary& segment = **file.content;
        if (segment.isTombstone || !pathExists(file.path)) return;
        const auto places = attempt([&] { return cacheFoldersOf(segment.id); });
        if (!places)
            return report(
                {Kind::kUnreadableDescriptor, file.path, segment.id, file.entry.numBytes, places.error().message});
        for (const std::string& location : folders_.locations) {
            for (const std::string& inside : *places) {
                if (const std::string path = fmt::format("{}/{}", location, inside);
                    pathExists(path) && std::filesystem::is_directory(path))
                    return;
            }
        }
        report({Kind::kMissingFiles, file.path, segment.id, segment.numBytes});
    }

    void judgeCopies(const SegmentSummary& segment, const std::vector<const SegmentFolder*>& copies) {
        const SegmentFolder* kept = nullptr;
        for (const SegmentFolder* copy : copies) {
            if (!segment.isTombstone && !isIntact(segment, *copy)) continue;
            if (kept) {
                report(Kind::kDuplicate, *copy, "The other is " + kept->path + ".");
            } else {
                kept = copy;
            }
        }
        if (kept && audit_.isComparedWithCluster) compareWithCluster(segment, *kept);
    }

    /// Reports why not.
    bool isIntact(const SegmentSummary& segment, const SegmentFolder& folder) {
        Result<> opened = failed(ErrorCode::kCorrupt, "It holds a broken link, or something else that is no file.");
        if (!folder.hasSpecialFile) opened = attempt([&] { SegmentReader(folder.path, "The folder", budget_); });
        if (!opened && !pathExists(folder.path)) return false;
        if (!opened && opened.error().code == ErrorCode::kUnsupported && isOtherFormat(folder.path)) {
            opened = {};
            const std::scoped_lock lock(mutex_);
            ++audit_.numNotOpened;
        }
        const std::string sizes =
            folder.numBytes == segment.numBytes ? "" : sizesText(folder.numBytes, "the descriptor", segment.numBytes);
        if (!opened) {
            report(Kind::kBroken, folder, opened.error().message + (sizes.empty() ? "" : " ") + sizes);
        } else if (!sizes.empty()) {
            report(Kind::kWrongSize, folder, sizes);
        }
        return opened && sizes.empty();
    }

    void compareWithCluster(const SegmentSummary& segment, const SegmentFolder& folder) {
        const SegmentRow* row = request_.cluster->segments.find(segment.id);
        if (!row || row->usage == Usage::kUnused) {
            report(Kind::kUnused, folder);
        } else if (row->usage == Usage::kOvershadowed) {
            report(Kind::kOvershadowed, folder);
        } else if (!segment.isTombstone && row->numBytes != folder.numBytes) {
            report(Kind::kWrongSize, folder, sizesText(folder.numBytes, "the cluster's metadata", row->numBytes));
        }
    }

    const AuditRequest& request_;
    AuditProgress& progress_;
    const std::stop_token stop_;
    const CacheFolders folders_;
    ThreadPool pool_{std::max(numUsableCores(), kLeastThreads)};
    HotBudget budget_{0};
    std::mutex mutex_;
    CacheAudit audit_;
};

}  // namespace

std::string CacheAudit::summary() const {
    std::string text = fmt::format("Checked {} ({}) against {}{}: {}{}.", countOf(held.numSegments, "segment folder"),
                                   formatBytes(held.numBytes), countOf(numDescriptors, "descriptor"),
                                   isComparedWithCluster ? " and the cluster's metadata" : "",
                                   findings.empty() ? "nothing is wrong" : countOf(std::ssize(findings), "finding"),
                                   unknowns.empty() ? "" : " in what could be read");
    if (numNotOpened > 0)
        text += fmt::format(" Henge does not read the format of {}, and checked only the size.",
                            countOf(numNotOpened, "segment"));
    return text;
}

Result<CacheAudit> auditCache(const AuditRequest& request, AuditProgress& progress, const std::stop_token& stop) {
    return attempt([&] { return Auditor(request, progress, stop).run(); });
}

}  // namespace henge
