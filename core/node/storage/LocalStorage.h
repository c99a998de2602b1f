#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/model/SegmentId.h"
#include "core/node/storage/ZipArchive.h"

namespace henge {

/// Picks a segment's own files from what a zip, a folder or a bucket lists. Methods throw kCorrupt.
class SegmentFiles {
public:
    struct Entry {
        /// Safe as a file's name.
        std::string name;
        int64_t numBytes;
        /// Its place among all that were offered.
        size_t index;
    };

    /// Messages call the place `label`.
    explicit SegmentFiles(std::string label) : label_(std::move(label)) {}

    void offer(std::string_view path, int64_t numBytes);
    void requireSegment() const;

    const std::string& label() const { return label_; }
    const std::vector<Entry>& entries() const { return entries_; }
    int64_t numBytes() const { return numBytes_; }

private:
    bool has(std::string_view name) const;

    std::string label_;
    std::vector<Entry> entries_;
    size_t numOffered_ = 0;
    int64_t numBytes_ = 0;
};

/// A segment in local deep storage: a zip or a folder. Methods throw kIo or kCorrupt.
class StoredSegment {
public:
    /// Messages call it `label`, if there is one.
    explicit StoredSegment(Path path, const std::optional<std::string>& label = {});

    /// Unzipped.
    int64_t numBytes() const { return files_.numBytes(); }

    /// Writes the segment's files, and nothing else, into `folder`. `onProgress` gets the bytes written so far, and
    /// may throw to give up.
    /// A copy that `isKept` goes on to the disk at once.
    void copyTo(const Path& folder, const std::function<void(int64_t)>& onProgress, bool isKept = false) const;

private:
    void read(const SegmentFiles::Entry& entry, const ZipArchive::Sink& sink) const;

    Path path_;
    SegmentFiles files_;
    std::optional<ZipArchive> archive_;
};

/// {dataSource}/{start}_{end}/{version}/{partition}, in deep storage and in the cache alike.
/// Throws kInvalidInput for a name that could lead elsewhere.
Path storageFolderOf(const SegmentId& id);

bool isSegmentFolder(const Path& folder);

}  // namespace henge
