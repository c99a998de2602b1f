#include "core/node/storage/LocalStorage.h"

#include <algorithm>
#include <array>

#include "core/base/Platform.h"
#include "core/base/Result.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kDefiningFiles{"version.bin", "meta.smoosh", "druid.segment"};
constexpr int64_t kLeastBytesToWriteBack = 32 << 10;
constexpr size_t kMaxFiles = 10'000;

bool isSegmentFile(std::string_view name) {
    return !name.starts_with('.') &&
           (name.ends_with(".smoosh") || name == "factory.json" || std::ranges::count(kDefiningFiles, name) > 0);
}

const std::string& folderName(const Name& name, std::string_view what) {
    const std::string& text = name.str();
    if (text.empty() || text[0] == '.' || text == "info_dir" ||
        text.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
        fail(ErrorCode::kInvalidInput, "\"{}\" cannot be a segment's {}, since it cannot name a folder.", text, what);
    }
    return text;
}

}  // namespace

void SegmentFiles::offer(std::string_view path, int64_t numBytes) {
    const size_t index = numOffered_++;
    // Only the last part of a name counts, so no entry can leave its folder, and a zipped folder works too.
    const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
    if (!isSegmentFile(name)) return;
    if (entries_.size() == kMaxFiles || has(name)) {
        fail(ErrorCode::kCorrupt, "{} holds more than one segment; unzip it, and load the folder.", label_);
    }
    numBytes_ += numBytes;
    entries_.push_back({std::string(name), numBytes, index});
}

bool SegmentFiles::has(std::string_view name) const { return std::ranges::count(entries_, name, &Entry::name) > 0; }

void SegmentFiles::requireSegment() const {
    if (std::ranges::none_of(kDefiningFiles, [&](std::string_view name) { return has(name); })) {
        fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it holds no version.bin or meta.smoosh.", label_);
    }
}

StoredSegment::StoredSegment(Path path, const std::optional<std::string>& label)
    : path_(std::move(path)), files_(label.value_or(path_.string())) {
    // Only a regular file has a size, so one system call settles the usual case.
    std::error_code isNoFile;
    if (const auto numBytes = static_cast<int64_t>(fs::file_size(path_, isNoFile)); !isNoFile) {
        for (const ZipArchive::Entry& entry : archive_.emplace(path_, numBytes, files_.label()).entries()) {
            files_.offer(entry.name, entry.numBytes);
        }
    } else if (fs::is_directory(path_)) {
        for (const fs::directory_entry& file : fs::directory_iterator(path_)) {
            if (file.is_regular_file()) files_.offer(file.path().native(), static_cast<int64_t>(file.file_size()));
        }
    } else if (fs::exists(path_)) {
        fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it is neither a zip nor a folder.", files_.label());
    } else {
        fail(ErrorCode::kIo, "{} does not exist.", files_.label());
    }
    files_.requireSegment();
}

void StoredSegment::read(const SegmentFiles::Entry& entry, const ZipArchive::Sink& sink) const {
    if (archive_) return archive_->read(entry.index, sink);
    std::string buffer(std::min<int64_t>(entry.numBytes + 1, 1 << 20), '\0');
    File file = File::openToRead(path_ / entry.name);
    while (const size_t size = file.read(buffer.data(), buffer.size())) sink({buffer.data(), size});
}

void StoredSegment::copyTo(const Path& folder, const std::function<void(int64_t)>& onProgress, bool isKept) const {
    int64_t numWritten = 0;
    for (const SegmentFiles::Entry& entry : files_.entries()) {
        File file = File::create(folder / entry.name);
        read(entry, [&](std::string_view bytes) {
            numWritten += std::ssize(bytes);
            if (numWritten > numBytes()) fail(ErrorCode::kCorrupt, "{} holds more than it says.", files_.label());
            file.write(bytes);
            onProgress(numWritten);
        });
        if (isKept && entry.numBytes >= kLeastBytesToWriteBack) startWriteback(file);
    }
}

Path storageFolderOf(const SegmentId& id) {
    return Path(folderName(id.dataSource, "datasource")) /
           (formatTime(id.interval.start) + "_" + formatTime(id.interval.end)) / folderName(id.version, "version") /
           std::to_string(id.partition);
}

bool isSegmentFolder(const Path& folder) {
    std::error_code unreadable;
    return std::ranges::any_of(kDefiningFiles,
                               [&](std::string_view name) { return fs::exists(folder / name, unreadable); });
}

}  // namespace henge
