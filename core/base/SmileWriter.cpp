#include "core/base/SmileWriter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace henge {

using namespace smile;

namespace {

bool isAscii(std::string_view text) {
    char bits = 0;
    for (const char byte : text) bits = static_cast<char>(bits | byte);
    return (bits & 0x80) == 0;
}

/// Bytes that are not UTF-8 could pass for markers, and would make the reader give up the whole document.
std::string masked(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(result, [](char byte) { return (byte & 0x80) != 0; }, '?');
    return result;
}

}  // namespace

SmileWriter::SmileWriter() {
    std::ranges::copy(kMagic, extend(kMagic.size()));
    put(kSharesNames | kHasRawBinary);
}

std::string SmileWriter::take() {
    bytes_.resize(std::exchange(size_, 0));
    return std::exchange(bytes_, {});
}

inline char* SmileWriter::extend(size_t numBytes) {
    size_ += numBytes;
    if (size_ > bytes_.size()) bytes_.resize(size_ + std::clamp<size_t>(size_, 64, 16384));
    return bytes_.data() + size_ - numBytes;
}

void SmileWriter::put(size_t byte) { *extend(1) = static_cast<char>(byte); }

inline void SmileWriter::put(size_t token, std::string_view bytes) {
    char* out = extend(1 + bytes.size());
    *out = static_cast<char>(token);
    std::ranges::copy(bytes, out + 1);
}

inline void SmileWriter::putSevenBitGroups(uint8_t token, uint64_t bits, size_t numGroups) {
    char* out = extend(1 + numGroups);
    *out = static_cast<char>(token);
    for (size_t i = numGroups; i > 0; --i, bits >>= 7) out[i] = static_cast<char>(bits & 0x7F);
}

/// Groups of seven bits, then a last one of six, which has its top bit set.
inline void SmileWriter::putVarying(uint8_t token, uint64_t value) {
    putSevenBitGroups(token, value >> 6, (std::bit_width(value >> 6) + 6) / 7);
    put(0x80 | (value & 0x3F));
}

void SmileWriter::putLongText(uint8_t token, std::string_view text) {
    put(token, text);
    put(kEndText);
}

void SmileWriter::putNewName(std::string_view name) {
    if (isAscii(name)) {
        name.size() <= 64 ? put(kShortAsciiName + name.size() - 1, name) : putLongText(kLongName, name);
    } else if (isUtf8(name)) {
        name.size() <= 56 ? put(kShortUnicodeName + name.size() - 2, name) : putLongText(kLongName, name);
    } else {
        putNewName(masked(name));
    }
}

void SmileWriter::key(std::string_view name) {
    if (name.empty()) return put(kEmptyName);
    uint16_t& index = nameByHash_[std::hash<std::string_view>()(name) % nameByHash_.size()];
    // A reference may not hold the bytes 0xFE and 0xFF, which frame documents.
    if (index < names_.size() && names_[index] == name && (index & 0xFF) < 0xFE) {
        if (index < 64) return put(kShortSharedName + index);
        put(kLongSharedName + (index >> 8));
        return put(index & 0xFF);
    }
    putNewName(name);
    if (names_.size() == kMaxShared) names_.clear();
    index = static_cast<uint16_t>(names_.size());
    names_.emplace_back(name);
}

void SmileWriter::integer(int64_t value) {
    const uint64_t zigzag = static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
    if (zigzag < 32) return put(kSmallInt + zigzag);
    putVarying(zigzag >> 32 == 0 ? kInt : kLong, zigzag);
}

void SmileWriter::real(double value) { putSevenBitGroups(kDouble, std::bit_cast<uint64_t>(value), 10); }

void SmileWriter::real(float value) { putSevenBitGroups(kFloat, std::bit_cast<uint32_t>(value), 5); }

void SmileWriter::string(std::string_view text) {
    if (text.empty()) {
        put(kEmptyText);
    } else if (isAscii(text)) {
        text.size() <= 64 ? put(kShortAscii + text.size() - 1, text) : putLongText(kLongAscii, text);
    } else if (isUtf8(text)) {
        text.size() <= 64 ? put(kShortUnicode + text.size() - 2, text) : putLongText(kLongUnicode, text);
    } else {
        string(masked(text));
    }
}

void SmileWriter::binary(std::string_view bytes) {
    putVarying(kRawBinary, bytes.size());
    std::ranges::copy(bytes, extend(bytes.size()));
}

}  // namespace henge
