#include "core/node/NodeSettings.h"

#include "core/base/JsonParser.h"
#include "core/base/Log.h"
#include "core/base/Result.h"

namespace henge {

namespace {

constexpr std::string_view kLocationsKey = "druid.segmentCache.locations";

void readLocations(const std::string& text, NodeSettings& settings) {
    const Json locations = parseTypedJson(text);
    if (locations.asArray().empty()) fail(ErrorCode::kInvalidInput, "The list is empty.");
    const Json& first = locations.asArray()[0];
    const auto maxBytes = parseByteSize(first.text("maxSize"));
    if (!maxBytes)
        fail(ErrorCode::kInvalidInput, "\"{}\" is not a size such as 500m, 20g or 2GiB.", first.text("maxSize"));
    settings.locations = {{first.text("path"), *maxBytes}};
    if (locations.asArray().size() > 1) logWarning("Only the first of {} is used.", kLocationsKey);
}

}  // namespace

NodeSettings NodeSettings::fromProperties(const Properties& properties) {
    NodeSettings settings{.properties = properties};
    const auto locations = properties.find(kLocationsKey);
    if (!locations) {
        fail(ErrorCode::kInvalidInput, R"({} is not set; give it as [{{"path": "cache", "maxSize": "20g"}}].)",
             kLocationsKey);
    }
    if (const auto read = attempt([&] { readLocations(*locations, settings); }); !read) {
        fail(ErrorCode::kInvalidInput, "{} is wrong. {}", kLocationsKey, read.error().message);
    }
    const auto count = [&](std::string_view key, size_t fallback) {
        return static_cast<size_t>(properties.integerOr(key, static_cast<int64_t>(fallback), 1, 4096));
    };
    settings.numQueryThreads = count("druid.processing.numThreads", settings.numQueryThreads);
    settings.numLoadingThreads = count("druid.segmentCache.numLoadingThreads", settings.numLoadingThreads);
    settings.maxHotBytes = properties.bytesOr("henge.hotColumns.maxSize", settings.maxHotBytes);
    settings.port = properties.integerOr("druid.plaintextPort", settings.port, 0, UINT16_MAX);
    // Druid listens on every address unless told otherwise. Without authentication, that is no safe default.
    if (const auto host = properties.find("druid.host")) {
        settings.bindHost = properties.flagOr("druid.bindOnHost", true) ? *host : "0.0.0.0";
    }
    return settings;
}

}  // namespace henge
