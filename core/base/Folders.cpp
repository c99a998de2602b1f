#include "core/base/Folders.h"

#include <dirent.h>
#include <unistd.h>
#include <cerrno>
#include <memory>
#include "core/base/Result.h"

namespace henge {

bool pathExists(const std::string& path) {
    if (::access(path.c_str(), F_OK) == 0) return true;
    if (errno == ENOENT || errno == ENOTDIR) return false;
    fail(ErrorCode::kIo, "Cannot look at {}: {}.", path, std::generic_category().message(errno));
}

std::vector<std::string> namesIn(const Path& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
    std::vector<std::string> names;
    while (listing) {
        errno = 0;
        const dirent* entry = ::readdir(listing.get());
        if (!entry) break;
        if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0)
        fail(ErrorCode::kIo, "Cannot list {}: {}.", folder.string(), std::generic_category().message(errno));
    return names;
}

}  // namespace henge
