#pragma once

#include <fstream>
#include <optional>
#include <unordered_map>
#include "core/base/MappedFile.h"

namespace henge {

/// Repeats a cache's descriptors in one file, with where each segment is, since a cold disk takes far longer over very
/// many small files. It is only a shortcut: what it lacks is read from info_dir, so no method fails.
class CacheIndex {
public:
    struct Record {
        /// The segment's id.
        std::string_view name;
        size_t location = 0;
        /// Whether its folder is named by the id.
        bool isFlat = false;
        std::string_view descriptor;
    };

    /// The file's records, which may be out of date. They point into this object.
    class Contents {
    public:
        explicit Contents(const Path& file);

        const Record* find(std::string_view name) const;
        size_t numLines() const { return numLines_; }

    private:
        std::optional<MappedFile> mapped_;
        std::unordered_map<std::string_view, Record> byName_;
        size_t numLines_ = 0;
    };

    /// Goes on with a file of `numLines`, of which `numLive` are current. Not for several threads at once.
    CacheIndex(Path file, size_t numLines, size_t numLive)
        : file_(std::move(file)), numLines_(numLines), numLive_(numLive) {}

    void add(const Record& record);
    /// Starts the file again once most of it is out of date.
    void noteRemoval();
    void clear();

private:
    const Path file_;
    std::ofstream out_;
    size_t numLines_;
    size_t numLive_;
};

}  // namespace henge
