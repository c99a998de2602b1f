#pragma once

#include "core/segment/Indexed.h"

namespace henge {

/// Fixed-width values as Druid stores them: in chunks of at most 64 KiB, each compressed on its own.
/// The readers throw kCorrupt, or kUnsupported with the name of the encoding.
class StoredValues {
public:
    enum class Kind : uint8_t { kLong, kFloat, kDouble, kId };
    static constexpr size_t kMaxChunkBytes = 65536;

    static StoredValues readNumbers(ByteReader& reader, Kind kind);
    /// Ids whose header gives their width, and those that are always 4 bytes wide.
    static StoredValues readNarrowIds(ByteReader& reader);
    static StoredValues readFullIds(ByteReader& reader);

    /// `values` are little-endian and `width` bytes each. Narrow ids state their width.
    static void write(std::string& out, Bytes values, uint8_t width, bool statesWidth);

    Kind kind() const { return kind_; }
    uint8_t width() const { return width_; }
    uint32_t size() const { return size_; }
    /// A multiple of kBlockRows.
    uint32_t chunkSize() const { return chunkSize_; }

    int64_t numStoredBytes(uint32_t chunk) const { return std::ssize(chunks_[chunk].value_or(Bytes())); }

    /// `out` has room for kMaxChunkBytes.
    void decode(uint32_t chunk, char* out) const;

private:
    StoredValues(ByteReader& reader, Kind kind, uint8_t width);

    Kind kind_;
    uint8_t width_;
    uint32_t size_;
    uint32_t chunkSize_;
    bool isCompressed_ = true;
    Indexed chunks_;
};

}  // namespace henge
