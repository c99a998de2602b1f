#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/Files.h"

struct zip;

namespace henge {

/// Reads a zip, on one thread. Methods throw kIo or kCorrupt.
class ZipArchive {
public:
    struct Entry {
        /// As the zip has it, so it may lead anywhere.
        std::string name;
        int64_t numBytes = 0;
    };
    using Sink = std::function<void(std::string_view)>;

    /// Messages call it `label`.
    ZipArchive(const Path& path, int64_t numBytes, std::string label);

    std::vector<Entry> entries() const;

    /// Hands over an entry's bytes, in pieces of at most 1 MiB.
    void read(size_t index, const Sink& sink) const;

private:
    using OpenEntry = std::function<size_t(char*, size_t)>;

    OpenEntry openEntry(size_t index, uint32_t flags) const;
    bool inflateAtOnce(size_t index, const Sink& sink) const;
    [[noreturn]] void failAsDamaged(std::string_view cause) const;

    std::string label_;
    /// All of a small zip, and the start of a large one.
    std::unique_ptr<char[]> bytes_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
};

/// Zips the files of a folder. The zip appears whole or not at all. Throws kIo.
void zipFolder(const Path& folder, const Path& zipPath);

}  // namespace henge
