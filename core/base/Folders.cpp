#include "core/base/Folders.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <memory>
#include "core/base/Result.h"

namespace henge {

namespace {

using Listing = std::unique_ptr<DIR, int (*)(DIR*)>;

/// `listing` has just been opened, or has failed to.
std::vector<std::string> readNames(const Listing& listing, const std::string& folder) {
    std::vector<std::string> names;
    while (listing) {
        errno = 0;
        const dirent* entry = ::readdir(listing.get());
        if (!entry) break;
        if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0) fail(ErrorCode::kIo, "Cannot list {}: {}.", folder, std::generic_category().message(errno));
    return names;
}

}  // namespace

bool pathExists(const std::string& path) {
    if (::access(path.c_str(), F_OK) == 0) return true;
    if (errno == ENOENT || errno == ENOTDIR) return false;
    fail(ErrorCode::kIo, "Cannot look at {}: {}.", path, std::generic_category().message(errno));
}

std::vector<std::string> namesIn(const Path& folder) {
    return readNames(Listing(::opendir(folder.c_str()), ::closedir), folder.native());
}

std::vector<FolderEntry> entriesIn(const std::string& folder) {
    const Listing listing(::opendir(folder.c_str()), ::closedir);
    if (!listing && errno == ENOENT) return {};
    std::vector<FolderEntry> entries;
    for (std::string& name : readNames(listing, folder)) {
        struct stat status{};
        if (::fstatat(::dirfd(listing.get()), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
            if (errno == ENOENT) continue;
            fail(ErrorCode::kIo, "Cannot look into {}: {}.", folder, std::generic_category().message(errno));
        }
        FolderEntry& entry =
            entries.emplace_back(FolderEntry{.name = std::move(name), .isLink = S_ISLNK(status.st_mode)});
        if (entry.isLink && ::fstatat(::dirfd(listing.get()), entry.name.c_str(), &status, 0) != 0) continue;
        if (S_ISDIR(status.st_mode)) entry.kind = FolderEntry::Kind::kFolder;
        if (!S_ISREG(status.st_mode)) continue;
        entry.kind = FolderEntry::Kind::kFile;
        entry.numBytes = status.st_size;
    }
    return entries;
}

}  // namespace henge
