#pragma once

#include <string>
#include <vector>
#include "core/base/Files.h"

namespace henge {

// For walks over very many files: a Path is slow to make, since it keeps each of its parts. These throw kIo.

bool pathExists(const std::string& path);

/// In no order.
std::vector<std::string> namesIn(const Path& folder);

struct FolderEntry {
    enum class Kind : uint8_t { kFile, kFolder, kOther };

    std::string name;
    /// A link has its target's.
    Kind kind = Kind::kOther;
    bool isLink = false;
    /// 0 unless it is a file.
    int64_t numBytes = 0;

    bool isFolder() const { return kind == Kind::kFolder; }
};

/// In no order. What is removed meanwhile is left out, and a folder that is gone has no entries.
std::vector<FolderEntry> entriesIn(const std::string& folder);

}  // namespace henge
