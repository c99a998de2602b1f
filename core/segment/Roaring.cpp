#include "core/segment/Roaring.h"

#include <array>
#include <vector>

namespace henge {

namespace {

constexpr uint32_t kCookieWithoutRuns = 12346;
constexpr uint32_t kCookieWithRuns = 12347;
constexpr size_t kMaxArraySize = 4096;
constexpr size_t kContainerWords = 1024;
constexpr int64_t kContainerRows = 65536;

uint16_t shortAt(Bytes bytes, size_t index) { return loadLittle<uint16_t>(bytes.data() + 2 * index); }

/// The target words, seen from one container: `shift` is where the container's row 0 falls in them.
struct Window {
    std::span<uint64_t> words;
    int64_t shift;

    int64_t numBits() const { return std::ssize(words) * 64; }

    void addArray(Bytes rows) const {
        size_t first = 0;
        const size_t numRows = rows.size() / 2;
        for (size_t last = shift < 0 ? numRows : 0; first < last;) {
            const size_t middle = (first + last) / 2;
            shortAt(rows, middle) + shift < 0 ? first = middle + 1 : last = middle;
        }
        for (size_t i = first; i < numRows; ++i) {
            const auto bit = static_cast<uint64_t>(shortAt(rows, i) + shift);
            if (bit >= words.size() * 64) break;
            words[bit / 64] |= uint64_t{1} << (bit % 64);
        }
    }

    void addBits(Bytes bits) const {
        const int64_t offset = shift / 64;
        const int64_t end = std::min<int64_t>(kContainerWords, std::ssize(words) - offset);
        for (int64_t i = std::max<int64_t>(0, -offset); i < end; ++i) {
            words[i + offset] |= loadLittle<uint64_t>(bits.data() + 8 * i);
        }
    }

    void addRuns(Bytes runs) const {
        for (size_t i = 0; i < runs.size() / 2; i += 2) {
            const int64_t start = shortAt(runs, i) + shift;
            const int64_t end = std::min(start + shortAt(runs, i + 1) + 1, numBits());
            for (int64_t bit = std::max<int64_t>(start, 0); bit < end;) {
                const int64_t length = std::min(64 - bit % 64, end - bit);
                words[bit / 64] |= (~uint64_t{0} >> (64 - length)) << (bit % 64);
                bit += length;
            }
        }
    }
};

struct Directory {
    /// Leaves the reader at the first container.
    explicit Directory(ByteReader& reader) {
        const auto cookie = reader.little<uint32_t>();
        const bool hasRuns = (cookie & 0xFFFF) == kCookieWithRuns;
        if (!hasRuns && cookie != kCookieWithoutRuns) fail(ErrorCode::kCorrupt, "a bitmap has no Roaring header");
        numContainers = hasRuns ? (cookie >> 16) + 1 : reader.little<uint32_t>();
        runFlags = reader.take(hasRuns ? (numContainers + 7) / 8 : 0);
        headers = reader.take(4 * numContainers);
        if (!hasRuns || numContainers >= 4) reader.take(4 * numContainers);
    }

    size_t numContainers;
    Bytes runFlags;
    /// For each container, its key and one less than its rows.
    Bytes headers;
};

}  // namespace

int64_t countRoaringRows(Bytes bitmap) {
    if (bitmap.empty()) return 0;
    ByteReader reader(bitmap);
    const Directory directory(reader);
    int64_t count = 0;
    for (size_t i = 0; i < directory.numContainers; ++i) count += shortAt(directory.headers, 2 * i + 1) + 1;
    return count;
}

void addRoaringRows(Bytes bitmap, uint32_t firstRow, std::span<uint64_t> words) {
    if (bitmap.empty()) return;
    ByteReader reader(bitmap);
    const auto [numContainers, runFlags, headers] = Directory(reader);
    for (size_t i = 0; i < numContainers; ++i) {
        const Window window{words, shortAt(headers, 2 * i) * kContainerRows - firstRow};
        if (window.shift >= window.numBits()) break;
        const bool isWanted = window.shift + kContainerRows > 0;
        const size_t numRows = shortAt(headers, 2 * i + 1) + size_t{1};
        if (!runFlags.empty() && (runFlags[i / 8] >> (i % 8) & 1)) {
            const Bytes runs = reader.take(size_t{4} * reader.little<uint16_t>());
            if (isWanted) window.addRuns(runs);
        } else if (numRows > kMaxArraySize) {
            const Bytes bits = reader.take(8 * kContainerWords);
            if (isWanted) window.addBits(bits);
        } else {
            const Bytes rows = reader.take(2 * numRows);
            if (isWanted) window.addArray(rows);
        }
    }
}

std::string writeRoaring(std::span<const uint32_t> rows) {
    std::string headers;
    std::string containers;
    std::vector<uint32_t> offsets;
    while (!rows.empty()) {
        const uint32_t key = rows[0] >> 16;
        const size_t size = std::ranges::upper_bound(rows, key << 16 | 0xFFFF) - rows.begin();
        appendLittle<uint16_t>(headers, key);
        appendLittle<uint16_t>(headers, size - 1);
        offsets.push_back(containers.size());
        if (size > kMaxArraySize) {
            std::array<uint64_t, kContainerWords> bits{};
            for (const uint32_t row : rows.first(size)) bits[row / 64 % kContainerWords] |= uint64_t{1} << (row % 64);
            appendLittle(containers, bits);
        } else {
            for (const uint32_t row : rows.first(size)) appendLittle<uint16_t>(containers, row);
        }
        rows = rows.subspan(size);
    }
    std::string bitmap;
    appendLittle(bitmap, kCookieWithoutRuns);
    appendLittle<uint32_t>(bitmap, offsets.size());
    bitmap += headers;
    for (const uint32_t offset : offsets) appendLittle<uint32_t>(bitmap, 8 + 8 * offsets.size() + offset);
    return bitmap + containers;
}

}  // namespace henge
