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

std::string gzipped(std::string_view text) {
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data())),
                    .avail_in = static_cast<uInt>(text.size())};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    std::string bytes(deflateBound(&stream, text.size()), '\0');
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = bytes.size();
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return bytes.substr(0, stream.total_out);
}

}  // namespace henge
