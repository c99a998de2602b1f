#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/base/Files.h"
#include "core/model/SegmentId.h"

struct zip;

namespace henge {

/// A segment in local deep storage: a zip or a folder. Methods throw kIo or kCorrupt.
class StoredSegment {
public:
    explicit StoredSegment(Path path);

    /// Unzipped.
    int64_t numBytes() const { return numBytes_; }

    /// Writes the segment's files, and nothing else, into `folder`. `onProgress` gets the bytes written so far, and
    /// may throw to give up.
    void copyTo(const Path& folder, const std::function<void(int64_t)>& onProgress) const;

private:
    struct Entry {
        std::string name;
        uint64_t zipIndex;
        int64_t numBytes;
    };

    void listZip();
    void add(Entry entry);
    void copyEntry(const Entry& entry, const std::function<void(std::string_view)>& write) const;

    Path path_;
    std::shared_ptr<zip> archive_;
    std::vector<Entry> entries_;
    int64_t numBytes_ = 0;
};

/// {dataSource}/{start}_{end}/{version}/{partition}, in deep storage and in the cache alike.
/// Throws kInvalidInput for a name that could lead elsewhere.
Path storageFolderOf(const SegmentId& id);

bool isSegmentFolder(const Path& folder);

/// Zips the files of a folder. The zip appears whole or not at all. Throws kIo.
void zipFolder(const Path& folder, const Path& zipPath);

}  // namespace henge
