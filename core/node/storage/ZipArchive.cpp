#include "core/node/storage/ZipArchive.h"

#include <libdeflate.h>
#include <zip.h>

#include <algorithm>

#include "core/base/Result.h"

namespace henge {

namespace {

/// libzip makes some thirty system calls to open a file, so a zip up to this size is read in one.
constexpr int64_t kMaxSmallZipBytes = 1 << 20;
constexpr size_t kPieceBytes = 1 << 20;
constexpr uint64_t kMaxEntryBytes = uint64_t{1} << 40;
/// libdeflate is twice as fast as zlib, but needs an entry whole, packed and unpacked. Past what the allocator
/// reuses, the page faults for that cost more than it saves.
constexpr uint64_t kMaxBytesAtOnce = 16 << 20;

std::string zipErrorText(int code) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    std::string text = zip_error_strerror(&error);
    zip_error_fini(&error);
    return text;
}

zip_t* openInMemory(std::string_view bytes, int* code) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    zip_t* archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
    if (!archive) zip_source_free(source);
    *code = zip_error_code_zip(&error);
    zip_error_fini(&error);
    return archive;
}

template <class Read>
std::string_view fill(char* buffer, size_t size, const Read& read) {
    size_t numRead = 0;
    for (size_t more = 1; more > 0 && numRead < size; numRead += more) more = read(buffer + numRead, size - numRead);
    return {buffer, numRead};
}

}  // namespace

ZipArchive::ZipArchive(const Path& path, int64_t numBytes, std::string label)
    : label_(std::move(label)), archive_(nullptr, zip_discard) {
    const bool isSmall = numBytes <= kMaxSmallZipBytes;
    const size_t numWanted = isSmall ? numBytes : 2;
    bytes_ = std::make_unique_for_overwrite<char[]>(numWanted);
    File file = File::openToRead(path);
    const std::string_view start = fill(bytes_.get(), numWanted, std::bind_front(&File::read, &file));
    if (!start.starts_with("PK")) {
        fail(ErrorCode::kCorrupt, "{} is not a Druid segment: it is neither a zip nor a folder.", label_);
    }
    int error = 0;
    archive_.reset(isSmall ? openInMemory(start, &error) : zip_open(path.c_str(), ZIP_RDONLY, &error));
    if (archive_) return;
    if (error == ZIP_ER_NOZIP) fail(ErrorCode::kCorrupt, "{} is cut off: the end of the zip is missing.", label_);
    failAsDamaged(zipErrorText(error));
}

void ZipArchive::failAsDamaged(std::string_view cause) const {
    fail(ErrorCode::kCorrupt, "{} is a damaged zip: {}.", label_, cause);
}

std::vector<ZipArchive::Entry> ZipArchive::entries() const {
    std::vector<Entry> entries;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive_.get(), index, 0, &entry) != 0 ||
            std::max(entry.size, entry.comp_size) > kMaxEntryBytes) {
            failAsDamaged("an entry cannot be read");
        }
        entries.push_back({entry.name, static_cast<int64_t>(entry.size)});
    }
    return entries;
}

ZipArchive::OpenEntry ZipArchive::openEntry(size_t index, uint32_t flags) const {
    zip_file_t* opened = zip_fopen_index(archive_.get(), index, flags);
    if (!opened) fail(ErrorCode::kCorrupt, "{} cannot be unzipped: {}.", label_, zip_strerror(archive_.get()));
    return [this, file = std::shared_ptr<zip_file_t>(opened, zip_fclose)](char* buffer, size_t size) {
        const zip_int64_t numRead = zip_fread(file.get(), buffer, size);
        if (numRead < 0) failAsDamaged(zip_file_strerror(file.get()));
        return static_cast<size_t>(numRead);
    };
}

bool ZipArchive::inflateAtOnce(size_t index, const Sink& sink) const {
    zip_stat_t entry;
    if (zip_stat_index(archive_.get(), index, 0, &entry) != 0 || entry.comp_method != ZIP_CM_DEFLATE ||
        entry.encryption_method != ZIP_EM_NONE || entry.size + entry.comp_size > kMaxBytesAtOnce) {
        return false;
    }
    thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> kInflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!kInflater) return false;

    const auto buffer = std::make_unique_for_overwrite<char[]>(entry.size + entry.comp_size);
    const std::string_view packed =
        fill(buffer.get() + entry.size, entry.comp_size, openEntry(index, ZIP_FL_COMPRESSED));
    if (libdeflate_deflate_decompress(kInflater.get(), packed.data(), packed.size(), buffer.get(), entry.size,
                                      nullptr) != LIBDEFLATE_SUCCESS) {
        failAsDamaged("its compressed data is invalid");
    }
    if (libdeflate_crc32(0, buffer.get(), entry.size) != entry.crc) failAsDamaged(zipErrorText(ZIP_ER_CRC));
    const std::string_view bytes(buffer.get(), entry.size);
    for (size_t offset = 0; offset < bytes.size(); offset += kPieceBytes) sink(bytes.substr(offset, kPieceBytes));
    return true;
}

void ZipArchive::read(size_t index, const Sink& sink) const {
    if (inflateAtOnce(index, sink)) return;
    const auto buffer = std::make_unique_for_overwrite<char[]>(kPieceBytes);
    const OpenEntry readSome = openEntry(index, 0);
    while (const size_t size = readSome(buffer.get(), kPieceBytes)) sink({buffer.get(), size});
}

void zipFolder(const Path& folder, const Path& zipPath) {
    int error = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(zipPath.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &error),
                                                           zip_discard);
    if (!archive) fail(ErrorCode::kIo, "Cannot write {}: {}.", zipPath.string(), zipErrorText(error));
    const auto require = [&](bool succeeded) {
        if (!succeeded) fail(ErrorCode::kIo, "Cannot write {}: {}.", zipPath.string(), zip_strerror(archive.get()));
    };
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        zip_source_t* source = zip_source_file(archive.get(), file.path().c_str(), 0, 0);
        const zip_int64_t index = source ? zip_file_add(archive.get(), file.path().filename().c_str(), source, 0) : -1;
        if (index < 0) zip_source_free(source);
        require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, 1) == 0);
    }
    require(zip_close(archive.get()) == 0);
    [[maybe_unused]] const zip_t* freedByClosing = archive.release();
}

}  // namespace henge
