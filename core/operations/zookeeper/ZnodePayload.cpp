#include "core/operations/zookeeper/ZnodePayload.h"

#include <fmt/format.h>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/client/ZooKeeperRecords.h"
#include "core/net/Gzip.h"

namespace henge {

namespace {

constexpr size_t kMaxShownBytes = size_t{128} << 10;
constexpr size_t kMaxLineBytes = 2000;
constexpr size_t kDumpWidth = 16;

bool isBinary(std::string_view bytes) {
    return std::ranges::any_of(bytes, [](unsigned char byte) {
        return (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t') || byte >= 0xf8;
    });
}

std::string hexDump(std::string_view bytes) {
    std::string dump;
    for (size_t at = 0; at < bytes.size() && dump.size() <= kMaxShownBytes; at += kDumpWidth) {
        const std::string_view row = bytes.substr(at, kDumpWidth);
        dump += fmt::format("{:06x} ", at);
        for (const unsigned char byte : row) dump += fmt::format(" {:02x}", byte);
        dump += '\n';
    }
    return dump;
}

/// Breaks very long lines, which a text view lays out slowly.
std::string wrapped(std::string_view text) {
    std::string lines;
    while (!text.empty()) {
        const size_t end = text.find('\n');
        const size_t size =
            end <= kMaxLineBytes ? end + 1 : std::max<size_t>(prefixOfBytes(text, kMaxLineBytes).size(), 1);
        lines += text.substr(0, size);
        text.remove_prefix(size);
        if (!text.empty() && lines.back() != '\n') lines += '\n';
    }
    return lines;
}

}  // namespace

ZnodePayload ZnodePayload::decode(const std::string& data, const ZnodeMeaning& meaning) {
    if (data.empty()) return {};
    const Result<std::string> inflated = inflatedIfGzip(data, ZooKeeperMirror::kMaxNodeBytes);
    const std::string& bytes = inflated ? *inflated : data;
    ZnodePayload payload;
    // With no tree between, a key that comes twice stays twice.
    JsonWriter writer(JsonWriter::Layout::kIndented);
    const std::string_view content = trimmed(bytes);
    if ((content.starts_with('{') || content.starts_with('[')) && attempt([&] { replayJson(bytes, writer); })) {
        payload = {"JSON", writer.take()};
        if (meaning.listsSegments) payload.segments = readServedSegments(bytes).value_or(payload.segments);
        if (meaning.segment)
            std::ignore = attempt([&] { payload.segments = {SegmentSummary::fromJson(parseJson(bytes))}; });
    } else if (isBinary(bytes)) {
        payload = {inflated ? "Binary" : "Gzip that cannot be unpacked", hexDump(bytes)};
    } else {
        payload = {"Text", bytes};
    }
    if (bytes != data) payload.format += fmt::format(" in gzip, {} unpacked", formatBytes(std::ssize(bytes)));
    if (payload.text.size() > kMaxShownBytes) payload.format += ", shown in part";
    payload.text = wrapped(shortened(payload.text, kMaxShownBytes));
    return payload;
}

}  // namespace henge
