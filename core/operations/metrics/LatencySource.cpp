#include "core/operations/metrics/LatencySource.h"

#include <absl/strings/str_split.h>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Numbers.h"
#include "core/base/ReplaceFile.h"
#include "core/base/Text.h"
#include "core/net/HostAndPort.h"
#include "core/operations/metrics/LatencyWords.h"

namespace henge {

namespace {

constexpr int64_t kFormatVersion = 1;

std::string logPlaceOf(std::string_view typed) {
    Path path = typed;
    if (const char* home = std::getenv("HOME"); home && typed.starts_with("~/")) path = Path(home) / typed.substr(2);
    path = std::filesystem::absolute(path).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).string();
}

std::string urlOf(std::string_view typed) {
    const size_t mark = typed.find("://");
    const std::string scheme = mark == std::string_view::npos ? "http" : asciiLower(typed.substr(0, mark));
    const std::string_view rest = mark == std::string_view::npos ? typed : typed.substr(mark + 3);
    const std::string_view authority = rest.substr(0, rest.find_first_of("/?"));
    if (authority.find('@') != std::string_view::npos)
        fail(ErrorCode::kInvalidInput, "Leave the user and password out of the URL, since Henge stores and shows it.");
    if ((scheme != "http" && scheme != "https") || !HostAndPort::parse(authority, 80))
        fail(ErrorCode::kInvalidInput, "\"{}\" is not a URL such as http://broker:9091/metrics.", typed);
    const std::string_view path = rest.substr(authority.size());
    return fmt::format("{}://{}{}", scheme, asciiLower(authority), path.size() <= 1 ? "/metrics" : path);
}

std::string addressOf(std::string_view typed) {
    const auto address = HostAndPort::parse(parseLong(typed) ? fmt::format("127.0.0.1:{}", typed) : typed);
    if (!address)
        fail(ErrorCode::kInvalidInput, "\"{}\" is not a port, or an address such as {}.", typed,
             kDefaultReceiverAddress);
    return address->str();
}

Json readClusters(const Path& file) {
    if (!std::filesystem::exists(file)) return {};
    const Json saved = parseTypedJson(readFile(file));
    if (saved.integer("version") != kFormatVersion)
        fail(ErrorCode::kUnsupported, "It is from another version of Henge.");
    return saved["clusters"];
}

Error inFile(const Path& file, const Error& error) {
    return {error.code, fmt::format("Cannot use the sources in {}. {}", file.string(), error.message)};
}

}  // namespace

Result<LatencySource> parseLatencySource(LatencyFeed feed, std::string_view typed) {
    typed = trimmed(typed);
    if (typed.size() > 1 && typed.front() == '"' && typed.back() == '"') typed = typed.substr(1, typed.size() - 2);
    return attempt([&]() -> LatencySource {
        if (feed == LatencyFeed::kEmitter) return {feed, addressOf(typed)};
        if (feed == LatencyFeed::kPrometheus) return {feed, urlOf(typed)};
        if (typed.empty()) fail(ErrorCode::kInvalidInput, "Name a request log, or a folder of them.");
        return {feed, logPlaceOf(typed)};
    });
}

std::string emitterSettingsFor(const LatencySource& receiver, std::string_view presentEmitters) {
    HostAndPort address = HostAndPort::parse(receiver.place).value_or(HostAndPort());
    if (address.host == "0.0.0.0" || address.host == "::") address.host = "THIS_MACHINE";
    std::vector<std::string> names =
        absl::StrSplit(std::string(presentEmitters), absl::ByAnyChar("[]\"', \t\r\n"), absl::SkipEmpty());
    std::erase(names, "composing");
    if (names.empty()) names.emplace_back("YOUR_PRESENT_EMITTER");
    std::erase(names, "noop");
    // Druid has one emitter of each kind, and this other one posts the same events.
    const bool isHttpTaken = std::ranges::count(names, "http") > 0;
    if (isHttpTaken && std::ranges::count(names, "parametrized") > 0)
        return "# Both of Druid's HTTP emitters are taken. Use request logs or Prometheus.\n";
    names.emplace_back(isHttpTaken ? "parametrized" : "http");
    return fmt::format(
        "druid.emitter=composing\n"
        "druid.emitter.composing.emitters={0}\n"
        "druid.emitter.{1}=http://{2}/\n"
        "druid.emitter.{3}.flushMillis=5000\n"
        "druid.emitter.{3}.flushTimeOut=10000\n"
        "druid.emitter.{3}.batchQueueSizeLimit=10\n"
        "# For hit rates, add this to druid.monitoring.monitors:\n"
        "# org.apache.druid.client.cache.CacheMonitor\n",
        Json(Json::Array(names.begin(), names.end())).dump(),
        isHttpTaken ? "parametrized.recipientBaseUrlPattern" : "http.recipientBaseUrl", address.str(),
        isHttpTaken ? "parametrized.httpEmitting" : "http");
}

Result<std::vector<LatencySource>> loadLatencySources(const Path& file, const std::string& cluster) {
    return attempt([&] {
               std::vector<LatencySource> sources;
               const Json clusters = readClusters(file);
               for (const Json& saved : clusters[cluster].asArray()) {
                   for (const LatencyFeed feed : kLatencyFeeds) {
                       if (saved.has(keyOf(feed)))
                           sources.push_back(orThrow(parseLatencySource(feed, saved.text(keyOf(feed)))));
                   }
               }
               return sources;
           })
        .map_error([&](const Error& error) { return inFile(file, error); });
}

Result<> saveLatencySources(const Path& file, const std::string& cluster, const std::vector<LatencySource>& sources) {
    Json::Array list;
    for (const LatencySource& source : sources) list.push_back(Json().set(keyOf(source.feed), source.place));
    return attempt([&] {
               const Json saved =
                   Json().set("version", kFormatVersion).set("clusters", readClusters(file).set(cluster, list));
               replaceFile(file, indented(saved));
           })
        .map_error([&](const Error& error) { return inFile(file, error); });
}

}  // namespace henge
