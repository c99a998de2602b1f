#include "core/segment/StoredValues.h"

#include <lz4.h>

#include "core/segment/Block.h"

namespace henge {

namespace {

constexpr uint8_t kVersion = 2;
constexpr uint8_t kLz4 = 1;
constexpr uint8_t kUncompressed = 0xFF;

void expectVersion(ByteReader& reader, std::string_view olderVersionsAre) {
    const uint8_t version = reader.byte();
    if (version < kVersion) fail(ErrorCode::kUnsupported, "{}", olderVersionsAre);
    if (version > kVersion) fail(ErrorCode::kCorrupt, "its values have the unknown version {}", version);
}

std::string_view unsupportedCompressionName(uint8_t id) {
    switch (id) {
        case 0: return "LZF compression";
        case 2: return "zstd compression";
        case 0xFE: return "compression \"none\"";
        default: return id > 0x7F ? "delta or table encoding of longs" : "an unknown compression";
    }
}

}  // namespace

StoredValues::StoredValues(ByteReader& reader, Kind kind, uint8_t width)
    : kind_(kind), width_(width), size_(reader.int32()), chunkSize_(reader.int32()) {
    const uint8_t compression = reader.byte();
    if (compression != kLz4 && compression != kUncompressed) {
        fail(ErrorCode::kUnsupported, "{}", unsupportedCompressionName(compression));
    }
    isCompressed_ = compression == kLz4;
    chunks_ = Indexed(reader);
    if (width < 1 || width > 8 || size_ > INT32_MAX || chunkSize_ == 0 || size_t{chunkSize_} * width > kMaxChunkBytes ||
        size_t{chunks_.size()} * chunkSize_ < size_) {
        fail(ErrorCode::kCorrupt, "its header does not fit its values");
    }
    if (chunkSize_ % kBlockRows != 0) fail(ErrorCode::kUnsupported, "blocks of {} values", chunkSize_);
}

StoredValues StoredValues::readNumbers(ByteReader& reader, Kind kind) {
    expectVersion(reader, "LZF compression");
    return {reader, kind, static_cast<uint8_t>(kind == Kind::kFloat ? 4 : 8)};
}

StoredValues StoredValues::readNarrowIds(ByteReader& reader) {
    expectVersion(reader, "uncompressed dictionary ids");
    const uint8_t width = reader.byte();
    if (width > 4) fail(ErrorCode::kCorrupt, "its ids are {} bytes wide", width);
    return {reader, Kind::kId, width};
}

StoredValues StoredValues::readFullIds(ByteReader& reader) {
    expectVersion(reader, "uncompressed dictionary ids");
    return {reader, Kind::kId, 4};
}

void StoredValues::decode(uint32_t chunk, char* out) const {
    const Bytes stored = chunks_[chunk].value_or(Bytes());
    const int numBytes = isCompressed_
                             ? LZ4_decompress_safe(stored.data(), out, static_cast<int>(stored.size()), kMaxChunkBytes)
                             : static_cast<int>(stored.copy(out, kMaxChunkBytes));
    if (numBytes < int64_t{std::min(chunkSize_, size_ - chunk * chunkSize_)} * width_) {
        fail(ErrorCode::kCorrupt, "a block of its values cannot be decompressed");
    }
}

void StoredValues::write(std::string& out, Bytes values, uint8_t width, bool statesWidth) {
    const size_t chunkSize = std::bit_floor(kMaxChunkBytes / width);
    std::vector<std::optional<std::string>> chunks;
    for (size_t offset = 0; offset < values.size(); offset += chunkSize * width) {
        std::string plain(values.substr(offset, chunkSize * width));
        if (width == 3) plain += '\0';  // Druid reads each of these as 4 bytes.
        std::string packed(LZ4_compressBound(static_cast<int>(plain.size())), '\0');
        packed.resize(LZ4_compress_default(plain.data(), packed.data(), static_cast<int>(plain.size()),
                                           static_cast<int>(packed.size())));
        chunks.emplace_back(std::move(packed));
    }
    out += static_cast<char>(kVersion);
    if (statesWidth) out += static_cast<char>(width);
    appendBig<uint32_t>(out, values.size() / width);
    appendBig<uint32_t>(out, chunkSize);
    out += static_cast<char>(kLz4);
    Indexed::write(out, chunks, false);
}

}  // namespace henge
