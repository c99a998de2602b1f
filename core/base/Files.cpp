#include "core/base/Files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/base/Result.h"
#include "core/base/Units.h"

namespace henge {

File::File(Path path, int flags) : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0644)) {
    if (descriptor_ < 0) failTo("open");
}

File File::openToRead(const Path& path) { return {path, O_RDONLY}; }

File File::create(const Path& path) { return {path, O_WRONLY | O_CREAT | O_TRUNC}; }

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void File::failTo(std::string_view verb) const {
    fail(ErrorCode::kIo, "Cannot {} {}: {}.", verb, path_.string(), std::generic_category().message(errno));
}

size_t File::read(char* buffer, size_t size) {
    while (true) {
        const ssize_t numRead = ::read(descriptor_, buffer, size);
        if (numRead >= 0) return numRead;
        if (errno != EINTR) failTo("read");
    }
}

void File::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t numWritten = ::write(descriptor_, bytes.data(), bytes.size());
        if (numWritten >= 0) {
            bytes.remove_prefix(numWritten);
        } else if (errno != EINTR) {
            failTo("write");
        }
    }
}

bool File::tryLock() {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) failTo("lock");
    return false;
}

std::string readFile(const Path& path, size_t maxBytes) {
    File file = File::openToRead(path);
    std::string bytes;
    std::array<char, 16384> buffer;
    while (const size_t numRead = file.read(buffer.data(), buffer.size())) {
        bytes.append(buffer.data(), numRead);
        if (bytes.size() > maxBytes) {
            fail(ErrorCode::kOverBudget, "{} is larger than the limit of {}.", path.string(),
                 formatBytes(static_cast<int64_t>(maxBytes)));
        }
    }
    return bytes;
}

void writeFile(const Path& path, std::string_view bytes) { File::create(path).write(bytes); }

TemporaryFolder::TemporaryFolder(const Path& parent) {
    std::string name = parent / "henge-XXXXXX";
    if (!::mkdtemp(name.data())) {
        fail(ErrorCode::kIo, "Cannot make a folder in {}: {}.", parent.string(),
             std::generic_category().message(errno));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace henge
