#include "core/node/storage/LocalStorage.h"

#include <zip.h>

#include <algorithm>
#include <array>

#include "core/base/Result.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kDefiningFiles{"version.bin", "meta.smoosh", "druid.segment"};
constexpr size_t kMaxFiles = 10'000;
constexpr int64_t kMaxFileBytes = int64_t{1} << 40;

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

std::string zipErrorText(int code) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    std::string text = zip_error_strerror(&error);
    zip_error_fini(&error);
    return text;
}

}  // namespace

StoredSegment::StoredSegment(Path path) : path_(std::move(path)) {
    if (!fs::exists(path_)) fail(ErrorCode::kIo, "{} does not exist.", path_.string());
    if (fs::is_directory(path_)) {
        for (const fs::directory_entry& file : fs::directory_iterator(path_)) {
            if (file.is_regular_file()) add({file.path().filename(), 0, static_cast<int64_t>(file.file_size())});
        }
    } else {
        listZip();
    }
    const auto has = [&](std::string_view name) { return std::ranges::count(entries_, name, &Entry::name) > 0; };
    if (std::ranges::none_of(kDefiningFiles, has)) {
        fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it holds no version.bin or meta.smoosh.", path_.string());
    }
}

void StoredSegment::listZip() {
    std::array<char, 2> start{};
    if (fs::is_regular_file(path_)) File::openToRead(path_).read(start.data(), start.size());
    if (start != std::array{'P', 'K'}) {
        fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it is neither a zip nor a folder.", path_.string());
    }
    int error = 0;
    zip_t* archive = zip_open(path_.c_str(), ZIP_RDONLY, &error);
    if (!archive && error == ZIP_ER_NOZIP) {
        fail(ErrorCode::kCorrupt, "{} is cut off: the end of the zip is missing.", path_.string());
    }
    if (!archive) fail(ErrorCode::kCorrupt, "{} is a damaged zip: {}.", path_.string(), zipErrorText(error));
    archive_.reset(archive, zip_discard);
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive, index, 0, &entry) != 0 || entry.size > kMaxFileBytes) {
            fail(ErrorCode::kCorrupt, "{} is a damaged zip: an entry cannot be read.", path_.string());
        }
        // Only the last part of a name counts, so no entry can leave its folder, and a zipped folder works too.
        const std::string_view name = entry.name;
        add({std::string(name.substr(name.find_last_of("/\\") + 1)), entry.index, static_cast<int64_t>(entry.size)});
    }
}

void StoredSegment::add(Entry entry) {
    if (!isSegmentFile(entry.name)) return;
    if (entries_.size() == kMaxFiles || std::ranges::count(entries_, entry.name, &Entry::name) > 0) {
        fail(ErrorCode::kCorrupt, "{} holds more than one segment; unzip it, and load the folder.", path_.string());
    }
    numBytes_ += entry.numBytes;
    entries_.push_back(std::move(entry));
}

void StoredSegment::copyEntry(const Entry& entry, const std::function<void(std::string_view)>& write) const {
    std::string buffer(std::min<int64_t>(entry.numBytes + 1, 1 << 20), '\0');
    if (!archive_) {
        File file = File::openToRead(path_ / entry.name);
        while (const size_t size = file.read(buffer.data(), buffer.size())) write({buffer.data(), size});
        return;
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), entry.zipIndex, 0),
                                                                  zip_fclose);
    if (!file) fail(ErrorCode::kCorrupt, "{} cannot be unzipped: {}.", path_.string(), zip_strerror(archive_.get()));
    while (const zip_int64_t size = zip_fread(file.get(), buffer.data(), buffer.size())) {
        if (size < 0)
            fail(ErrorCode::kCorrupt, "{} is a damaged zip: {}.", path_.string(), zip_file_strerror(file.get()));
        write({buffer.data(), static_cast<size_t>(size)});
    }
}

void StoredSegment::copyTo(const Path& folder, const std::function<void(int64_t)>& onProgress) const {
    int64_t numWritten = 0;
    for (const Entry& entry : entries_) {
        File file = File::create(folder / entry.name);
        copyEntry(entry, [&](std::string_view bytes) {
            numWritten += std::ssize(bytes);
            if (numWritten > numBytes_) fail(ErrorCode::kCorrupt, "{} holds more than it says.", path_.string());
            file.write(bytes);
            onProgress(numWritten);
        });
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

void zipFolder(const Path& folder, const Path& zipPath) {
    int error = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(zipPath.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &error),
                                                           zip_discard);
    if (!archive) fail(ErrorCode::kIo, "Cannot write {}: {}.", zipPath.string(), zipErrorText(error));
    const auto require = [&](bool succeeded) {
        if (!succeeded) fail(ErrorCode::kIo, "Cannot write {}: {}.", zipPath.string(), zip_strerror(archive.get()));
    };
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
        zip_source_t* source = zip_source_file(archive.get(), file.path().c_str(), 0, 0);
        const zip_int64_t index = source ? zip_file_add(archive.get(), file.path().filename().c_str(), source, 0) : -1;
        if (index < 0) zip_source_free(source);
        require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, 1) == 0);
    }
    require(zip_close(archive.get()) == 0);
    [[maybe_unused]] const zip_t* freedByClosing = archive.release();
}

}  // namespace henge
