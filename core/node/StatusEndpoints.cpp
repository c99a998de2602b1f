#include "core/node/StatusEndpoints.h"

#include "core/base/Text.h"
#include "core/node/HistoricalNode.h"

namespace henge {

namespace {

/// There is no heap with a limit, so the machine's memory stands for the most, and hot columns for direct memory.
Json status(const HistoricalNode& node) {
    const ProcessMemory used = memoryOfThisProcess();
    const Json memory = Json::Object{{"maxMemory", physicalMemoryBytes()},
                                     {"totalMemory", used.privateBytes},
                                     {"freeMemory", 0},
                                     {"usedMemory", used.privateBytes},
                                     {"directMemory", node.settings().maxHotBytes}};
    return Json::Object{
        {"version", fmt::format("henge-{}", productVersion())}, {"modules", Json::Array()}, {"memory", memory}};
}

/// Secrets also hide in values, such as a URL or a password provider's JSON, so both are searched.
Json shownProperties(const Properties& properties) {
    std::vector<std::string> hidden{"password", "key", "token", "pwd", "secret", "credential", "authentication", "@"};
    const Json alsoHidden = properties.json("druid.server.hiddenProperties");
    for (const Json& word : alsoHidden.asArray()) hidden.push_back(asciiLower(word.asString()));
    Json::Object shown;
    for (const auto& [key, value] : properties.asWritten()) {
        const std::string entry = asciiLower(fmt::format("{}={}", key, value));
        if (std::ranges::none_of(hidden,
                                 [&](const std::string& word) { return entry.find(word) != std::string::npos; })) {
            shown.emplace_back(key, value);
        }
    }
    return shown;
}

}  // namespace

std::optional<ServerReply> answerStatusCall(const HistoricalNode& node, std::string_view path) {
    const auto reply = [](const Json& json) { return ServerReply{200, json.dump()}; };
    // The port opens only once the cache is served.
    if (path == "/druid/historical/v1/readiness") return ServerReply{};
    if (path == "/druid/historical/v1/loadstatus") return reply(Json::Object{{"cacheInitialized", true}});
    if (path == "/status/health" || path == "/status/ready") return reply(true);
    if (path == "/status") return reply(status(node));
    if (path == "/status/properties") return reply(shownProperties(node.settings().properties));
    if (path == "/status/selfDiscovered") return ServerReply{node.isAnnounced() ? 200 : 503};
    if (path == "/status/selfDiscovered/status") return reply(Json::Object{{"selfDiscovered", node.isAnnounced()}});
    return std::nullopt;
}

}  // namespace henge
