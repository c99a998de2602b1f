#include "core/segment/Indexed.h"

namespace henge {

Indexed::Indexed(ByteReader& reader) {
    const uint8_t version = reader.byte();
    if (version == 2) fail(ErrorCode::kUnsupported, "values that span several files");
    if (version != 1) fail(ErrorCode::kCorrupt, "a list has the unknown version {}", version);
    reader.byte();
    const Bytes body = reader.sized();
    ByteReader header(body);
    size_ = header.int32();
    ends_ = header.take(size_t{4} * size_).data();
    values_ = body.substr(4 + size_t{4} * size_);
}

void Indexed::write(std::string& out, const std::vector<std::optional<std::string>>& entries, bool isSorted) {
    std::string body;
    std::string values;
    appendBig<uint32_t>(body, entries.size());
    for (const auto& entry : entries) {
        appendBig<uint32_t>(values, entry ? 0 : kNullMarker);
        if (entry) values += *entry;
        appendBig<uint32_t>(body, values.size());
    }
    out += {1, static_cast<char>(isSorted)};
    appendSized(out, body + values);
}

}  // namespace henge
