#include "core/node/PageCache.h"

#include "core/base/Platform.h"
#include "core/node/CachedSegment.h"
#include "core/segment/Smoosh.h"

namespace henge {

namespace {

std::vector<Path> dataFilesOf(const CachedSegment& segment) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::directory_iterator(segment.folder())) {
        if (entry.path().extension() == ".smoosh" && entry.path().stem() != "meta") files.push_back(entry.path());
    }
    return files;
}

Residency residencyOfMapped(std::string_view bytes) { return {std::ssize(bytes), numResidentBytes(bytes)}; }

}  // namespace

Residency residencyOf(const CachedSegment& segment) {
    Residency total;
    for (const Path& path : dataFilesOf(segment)) {
        const Residency part = residencyOfMapped(MappedFile(path).bytes());
        total = {total.numBytes + part.numBytes, total.numResidentBytes + part.numResidentBytes};
    }
    return total;
}

std::vector<ColumnResidency> residencyByColumn(const CachedSegment& segment) {
    if (segment.descriptor().summary().isTombstone) return {};
    const Smoosh smoosh(segment.folder());
    std::vector<ColumnResidency> columns;
    for (const auto& [name, bytes] : smoosh.files()) {
        // Nested and large columns spread over several files, named after the column.
        const std::string column = name.substr(0, name.find(".__"));
        const auto known = std::ranges::find(columns, column, &ColumnResidency::name);
        Residency& total = (known == columns.end() ? columns.emplace_back(ColumnResidency{column}) : *known).residency;
        total = {total.numBytes + std::ssize(bytes), total.numResidentBytes + numResidentBytes(bytes)};
    }
    return columns;
}

void warmPages(const CachedSegment& segment) {
    std::string buffer(size_t{1} << 20, '\0');
    for (const Path& path : dataFilesOf(segment)) {
        for (File file = File::openToRead(path); file.read(buffer.data(), buffer.size()) > 0;) {
        }
    }
}

void evictPages(CachedSegment& segment) {
    // The kernel keeps pages that are mapped.
    segment.close();
    for (const Path& path : dataFilesOf(segment)) dropFromPageCache(File::openToRead(path));
}

}  // namespace henge
