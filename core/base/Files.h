#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace henge {

using Path = std::filesystem::path;

// Everything here throws kIo, naming the path and the cause.

/// An open file that closes itself.
class File {
public:
    static File openToRead(const Path& path);
    static File create(const Path& path);
    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    /// Fills `buffer` as far as it can; 0 means the end.
    size_t read(char* buffer, size_t size);
    void write(std::string_view bytes);

    /// Takes a lock that lasts until the file is closed or the process ends. False if another holds it.
    [[nodiscard]] bool tryLock();
    int descriptor() const { return descriptor_; }

private:
    File(Path path, int flags);
    [[noreturn]] void failTo(std::string_view verb) const;

    Path path_;
    int descriptor_;
};

/// Throws kOverBudget for a file of more than `maxBytes`.
std::string readFile(const Path& path, size_t maxBytes = size_t{64} << 20);
void writeFile(const Path& path, std::string_view bytes);

/// A new folder that is removed, with what it holds, unless it was moved away.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return path_; }

private:
    Path path_;
};

}  // namespace henge
