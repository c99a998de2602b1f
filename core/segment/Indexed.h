#pragma once

#include <optional>
#include <vector>

#include "core/segment/Bytes.h"

namespace henge {

/// Druid's GenericIndexed: a list of byte strings, any of which may be null, read in place.
class Indexed {
public:
    Indexed() = default;
    explicit Indexed(ByteReader& reader);

    uint32_t size() const { return size_; }

    /// `index` is below `size()`.
    std::optional<Bytes> operator[](uint32_t index) const {
        const size_t begin = startOf(index);
        const size_t end = startOf(index + 1);
        if (end < begin + kMarkerBytes) fail(ErrorCode::kCorrupt, "its offsets are out of order");
        const Bytes entry = slice(values_, begin, end - begin);
        if (entry.size() == kMarkerBytes && loadBig32(&entry.front()) == kNullMarker) return std::nullopt;
        return Bytes(entry.data() + kMarkerBytes, entry.size() - kMarkerBytes);
    }

    /// The stored size of the entries from `begin` up to `end`.
    size_t numBytesOf(uint32_t begin, uint32_t end) const { return startOf(end) - startOf(begin); }

    static void write(std::string& out, const std::vector<std::optional<std::string>>& entries, bool isSorted);

private:
    static constexpr size_t kMarkerBytes = 4;
    static constexpr uint32_t kNullMarker = 0xFFFFFFFF;

    uint32_t startOf(uint32_t index) const { return index == 0 ? 0 : loadBig32(ends_ + 4 * (size_t{index} - 1)); }

    uint32_t size_ = 0;
    const char* ends_ = nullptr;
    Bytes values_;
};

}  // namespace henge
