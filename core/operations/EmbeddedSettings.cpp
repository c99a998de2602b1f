#include "core/operations/EmbeddedSettings.h"

#include "core/base/ReplaceFile.h"
#include "core/node/NodeSettings.h"
#include "core/operations/EmbeddedConnection.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr int64_t kDefaultMaxCacheBytes = int64_t{10} << 30;
constexpr const char* kMaxSizeKey = "druid.server.maxSize";
constexpr const char* kDropDelayKey = "druid.segmentCache.dropSegmentDelayMillis";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The first comment, blank line or entry of `text`, with the lines that continue it and its line end.
std::string_view firstEntryOf(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t\f");
    const bool isComment = first != std::string_view::npos && (text[first] == '#' || text[first] == '!');
    bool isEscaped = false;
    for (size_t end = 0; end < text.size(); ++end) {
        if (text.substr(end, 2) == "\r\n") ++end;
        if ((text[end] == '\n' || text[end] == '\r') && !isEscaped) return text.substr(0, end + 1);
        isEscaped = text[end] == '\\' && !isEscaped && !isComment;
    }
    return text;
}

bool setsKey(std::string_view entry, std::string_view key) {
    Properties properties;
    properties.parse(entry);
    return properties.find(key).has_value();
}

std::string withEntry(std::string_view text, std::string_view key, int64_t value) {
    const std::string_view lineEnd = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const std::string line = fmt::format("{}={}{}", key, value, lineEnd);
    std::string result(text.starts_with(kByteOrderMark) ? kByteOrderMark : "");
    text.remove_prefix(result.size());
    bool isSet = false;
    while (!text.empty()) {
        const std::string_view entry = firstEntryOf(text);
        text.remove_prefix(entry.size());
        const bool isReplaced = setsKey(entry, key);
        result += isReplaced ? line : entry;
        isSet = isSet || isReplaced;
    }
    if (isSet) return result;
    // The last entry may lack its line end, or be open to continuation.
    while (!setsKey(result + line, key)) result += lineEnd;
    return result + line;
}

template <class Read>
auto namingTheFile(const Path& dataFolder, Read read) {
    auto value = attempt(read);
    if (!value) fail(value.error().code, "{}: {}", embeddedSettingsFile(dataFolder).string(), value.error().message);
    return std::move(*value);
}

}  // namespace

Path embeddedSettingsFile(const Path& dataFolder) { return dataFolder / "embedded.properties"; }

Properties readEmbeddedSettings(const Path& dataFolder) {
    if (!fs::exists(embeddedSettingsFile(dataFolder))) return {};
    const std::string text = readFile(embeddedSettingsFile(dataFolder));
    return namingTheFile(dataFolder, [&] {
        Properties settings;
        settings.parse(text);
        cacheLimitIn(settings);
        return settings;
    });
}

int64_t cacheLimitIn(const Properties& settings) { return settings.bytesOr(kMaxSizeKey, kDefaultMaxCacheBytes); }

void saveCacheLimit(const Path& dataFolder, int64_t maxBytes) {
    const Path file = embeddedSettingsFile(dataFolder);
    replaceFile(file, withEntry(fs::exists(file) ? readFile(file) : "", kMaxSizeKey, maxBytes));
}

NodeSettings nodeSettingsOf(const EmbeddedOptions& options) {
    const Properties saved = readEmbeddedSettings(options.folder);
    const std::optional<MemberTerms>& member = options.member;
    const int64_t maxBytes = member ? member->maxBytes : options.maxCacheBytes.value_or(cacheLimitIn(saved));
    const Path cache = options.cacheFolder.value_or(options.folder / "segment-cache");
    const std::string host = member ? member->host : "127.0.0.1";

    // A look at the cache loads nothing, and must not write to the window's logs.
    Properties properties = options.isReadOnly ? Properties() : saved;
    properties.set("druid.segmentCache.locations",
                   Json(Json::Array{Json::Object{{"path", cache.string()}, {"maxSize", maxBytes}}}).dump());
    properties.set(kMaxSizeKey, std::to_string(maxBytes));
    properties.set("druid.host", host);
    properties.set("druid.bindOnHost", "true");
    properties.set("druid.port", "");
    properties.set("druid.plaintextPort", std::to_string(member ? member->port : options.port.value_or(0)));
    properties.set("druid.server.tier", member ? member->tier.str() : "");
    properties.set("druid.segmentCache.infoDir", "");
    // Only a member has Brokers, which need time to hear of a drop.
    properties.set(kDropDelayKey, member ? saved.find(kDropDelayKey).value_or("30000") : "0");

    NodeSettings settings = namingTheFile(options.folder, [&] { return NodeSettings::fromProperties(properties); });
    settings.isReadOnly = options.isReadOnly;
    settings.maxServerBytes.reset();
    // Opening every segment slows the start, and is worth that only before they are announced.
    if (!member) settings.trustsCache = true;
    return settings;
}

}  // namespace henge
