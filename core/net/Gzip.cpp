#include "core/net/Gzip.h"

#include <zlib.h>

#include <array>

#include "core/base/Units.h"

namespace henge {

Result<std::string> inflatedIfGzip(std::string bytes, size_t maxBytes) {
    if (!bytes.starts_with("\x1f\x8b")) return bytes;
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()), .avail_in = static_cast<uInt>(bytes.size())};
    int code = inflateInit2(&stream, MAX_WBITS + 16);
    std::string plain;
    std::array<char, 16384> piece;
    while (code == Z_OK && plain.size() <= maxBytes) {
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = piece.size();
        code = inflate(&stream, Z_NO_FLUSH);
        plain.append(piece.data(), piece.size() - stream.avail_out);
    }
    inflateEnd(&stream);
    if (plain.size() > maxBytes) {
        return failed(ErrorCode::kOverBudget, "It inflates to more than {}.", formatBytes(maxBytes));
    }
    if (code != Z_STREAM_END) return failed(ErrorCode::kCorrupt, "Its gzip data is damaged.");
    return plain;
}

}  // namespace henge
