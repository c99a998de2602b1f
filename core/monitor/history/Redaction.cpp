#include "core/monitor/history/Redaction.h"

#include <absl/strings/ascii.h>
#include <algorithm>
#include <array>
#include "core/base/Text.h"

namespace henge {

namespace {

using namespace std::string_view_literals;

constexpr size_t kLongestWord = 16;
constexpr std::string_view kBlank = "***";
constexpr std::string_view kEndsOfWord = " \t\r\n\"'<>";
constexpr std::array kSecretWords{"password"sv,   "passwd"sv,    "pwd"sv,        "secret"sv,     "token"sv,
                                  "credential"sv, "accesskey"sv, "access_key"sv, "access.key"sv, "accountkey"sv,
                                  "apikey"sv,     "api_key"sv,   "privatekey"sv, "signature"sv};
constexpr std::array kTextsLeftOut{"payload"sv, "dimensions"sv, "metrics"sv};
constexpr std::array kSpecs{"loadSpec"sv, "lastCompactionState"sv, "spec"sv};
constexpr std::array kHarmlessProperties{"druid.auth.authorizers"sv,
                                         "druid.broker.segment.ignoredTiers"sv,
                                         "druid.broker.segment.watchedDataSources"sv,
                                         "druid.broker.segment.watchedTiers"sv,
                                         "druid.broker.select.tier"sv,
                                         "druid.broker.select.tier.pooled.priorities"sv,
                                         "druid.broker.select.tier.strict.priorities"sv,
                                         "druid.coordinator.balancer.strategy"sv,
                                         "druid.coordinator.loadqueuepeon.type"sv,
                                         "druid.coordinator.period"sv,
                                         "druid.coordinator.startDelay"sv,
                                         "druid.manager.rules.defaultRule"sv,
                                         "druid.segmentCache.lazyLoadOnStart"sv,
                                         "druid.segmentCache.locations"sv,
                                         "druid.segmentCache.numLoadingThreads"sv,
                                         "druid.server.tier"sv,
                                         "druid.serverview.type"sv,
                                         "druid.service"sv,
                                         "druid.zk.paths.base"sv,
                                         "druid.zk.service.host"sv};

bool isSecretName(std::string_view name) {
    const std::string lower = asciiLower(name);
    return std::ranges::any_of(kSecretWords, [&](std::string_view word) { return lower.find(word) != lower.npos; });
}

bool isNameLetter(char letter) {
    return absl::ascii_isalnum(letter) || letter == '_' || letter == '.' || letter == '-';
}

size_t endOf(std::string_view text, size_t from, std::string_view ends) {
    return std::min(text.find_first_of(ends, from), text.size());
}

std::string withoutUrlSecrets(std::string_view text) {
    std::string result;
    for (size_t mark = text.find("://"); mark != text.npos; mark = text.find("://")) {
        const size_t end = endOf(text, mark, kEndsOfWord);
        result += text.substr(0, mark + 3);
        std::string_view url = text.substr(mark + 3, end - mark - 3);
        // A key may hold a slash, so the last @ counts wherever it is.
        if (const size_t at = url.rfind('@'); at != url.npos) {
            result += kBlank;
            url.remove_prefix(at);
        }
        const size_t query = url.find('?');
        result += url.substr(0, query);
        if (query != url.npos && url.find('=', query) != url.npos) {
            result.append("?").append(kBlank);
        } else if (query != url.npos) {
            result += url.substr(query);
        }
        text.remove_prefix(end);
    }
    return result.append(text);
}

/// How many bytes at the start of `rest` lead from `name` to a secret value; 0 if none follows.
size_t leadToSecret(std::string_view name, std::string_view rest) {
    const std::string_view lead = rest.substr(0, std::min(rest.find_first_not_of(" \\\"'=:["), size_t{8}));
    if (lead.empty()) return 0;
    if (name == "Basic" || name == "Bearer") {
        // "Basic auth" is prose.
        const std::string_view next = rest.substr(lead.size(), endOf(rest, lead.size(), kEndsOfWord) - lead.size());
        const bool isWord = next.size() < kLongestWord && std::ranges::none_of(next, absl::ascii_isupper) &&
                            std::ranges::none_of(next, absl::ascii_isdigit);
        return lead == " " && !isWord ? 1 : 0;
    }
    // A lone colon before a number is that of "host:port".
    const bool isPort = lead == ":" && rest.size() > 1 && absl::ascii_isdigit(rest[1]);
    return !isPort && lead.find_first_of("=:[") != lead.npos && isSecretName(name) ? lead.size() : 0;
}

}  // namespace

std::string withoutSecrets(std::string_view text) {
    const std::string withoutUrls = withoutUrlSecrets(text);
    std::string result;
    for (std::string_view rest = withoutUrls; !rest.empty();) {
        const size_t size = std::ranges::find_if_not(rest, isNameLetter) - rest.begin();
        const std::string_view name = rest.substr(0, std::max<size_t>(size, 1));
        result += name;
        rest.remove_prefix(name.size());
        const size_t lead = leadToSecret(name, rest);
        if (lead == 0) continue;
        result.append(rest.substr(0, lead)).append(kBlank);
        const std::string_view opener = rest.substr(lead - 1, 1);
        rest.remove_prefix(endOf(rest, lead, opener == "\"" || opener == "'" ? opener : kEndsOfWord));
    }
    return result;
}

Json withoutSecrets(const Json& json) {
    if (json.isString()) return withoutSecrets(std::string_view(json.asString()));
    if (json.isArray()) {
        Json::Array elements;
        for (const Json& element : json.asArray()) elements.push_back(withoutSecrets(element));
        return elements;
    }
    if (!json.isObject()) return json;
    Json::Object members;
    for (const auto& [key, value] : json.asObject()) {
        // Datasources and tiers are keys too, and may have any name, but they hold lists, objects and counts.
        if (value.isString() && std::ranges::count(kTextsLeftOut, key) > 0) continue;
        if (value.isObject() && std::ranges::count(kSpecs, key) > 0) {
            members.emplace_back(key, Json::Object{{"type", value["type"].isString() ? value["type"] : Json()}});
        } else {
            const bool isSecret = (value.isString() || value["type"].isString()) && isSecretName(key);
            members.emplace_back(key, isSecret ? Json(kBlank) : withoutSecrets(value));
        }
    }
    return members;
}

Json harmlessProperties(const Json& properties) {
    Json::Object kept;
    for (const std::string_view key : kHarmlessProperties) {
        if (properties.has(key)) kept.emplace_back(key, properties[key]);
    }
    return kept;
}

}  // namespace henge
