#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/base/Result.h"

namespace henge {

static_assert(std::endian::native == std::endian::little, "Blocks of values are read in place.");

using Bytes = std::string_view;

template <class T>
T loadLittle(const char* source) {
    T value;
    std::memcpy(&value, source, sizeof value);
    return value;
}

inline uint32_t loadBig32(const char* source) { return __builtin_bswap32(loadLittle<uint32_t>(source)); }

/// Throws kCorrupt unless the range lies within `bytes`.
inline Bytes slice(Bytes bytes, size_t offset, size_t length) {
    if (offset > bytes.size() || length > bytes.size() - offset) {
        fail(ErrorCode::kCorrupt, "a part of it lies outside its file");
    }
    return {bytes.data() + offset, length};
}

/// Reads Druid's big-endian headers, checking every step.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    bool atEnd() const { return rest_.empty(); }
    uint8_t peek() const { return slice(rest_, 0, 1)[0]; }

    Bytes take(size_t length) {
        const Bytes taken = slice(rest_, 0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    uint8_t byte() { return take(1)[0]; }
    uint32_t int32() { return __builtin_bswap32(little<uint32_t>()); }
    int64_t int64() { return static_cast<int64_t>(__builtin_bswap64(little<uint64_t>())); }

    template <class T>
    T little() {
        return loadLittle<T>(&take(sizeof(T)).front());
    }

    /// A 32-bit length, then that many bytes.
    Bytes sized() { return take(int32()); }

private:
    Bytes rest_;
};

template <class T>
void appendLittle(std::string& out, T value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
void appendBig(std::string& out, T value) {
    appendLittle(out, value);
    std::reverse(out.end() - sizeof value, out.end());
}

inline void appendSized(std::string& out, Bytes bytes) {
    appendBig<uint32_t>(out, bytes.size());
    out += bytes;
}

}  // namespace henge
