#include "core/base/NestedProperties.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/JsonParser.h"
#include "core/base/Result.h"

namespace henge {

namespace {

void spellOut(const std::string& key, const Json& value, Properties& entries) {
    if (value.isNull()) return;
    entries.set(key, value.isString() ? value.asString() : value.dump());
    if (value.isObject()) {
        for (const auto& [name, member] : value.asObject()) spellOut(fmt::format("{}.{}", key, name), member, entries);
    } else if (value.isArray()) {
        size_t index = 0;
        for (const Json& element : value.asArray()) spellOut(fmt::format("{}[{}]", key, index++), element, entries);
    }
}

}  // namespace

std::optional<std::string> processVariable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value && *value ? std::optional<std::string>(value) : std::nullopt;
}

Properties unfolded(const Properties& properties, std::string_view prefix) {
    Properties entries;
    for (const auto& entry : properties.withPrefix(prefix)) {
        const auto& [key, text] = entry;
        // What only looks like JSON stays text, since a password may start with a brace.
        if (text.starts_with('{') || text.starts_with('[')) {
            spellOut(key, attempt([&] { return parseTypedJson(entry.second); }).value_or(Json()), entries);
        }
        entries.set(key, text);
    }
    return entries;
}

std::vector<std::string> readNames(const Properties& properties, const std::string& key) {
    const Json list = properties.json(key);
    if (list.isNull()) return {};
    if (!list.isArray() || !std::ranges::all_of(list.asArray(), &Json::isString)) {
        fail(ErrorCode::kInvalidInput, R"({} must be a list of names, such as ["a", "b"].)", key);
    }
    std::vector<std::string> names;
    std::ranges::transform(list.asArray(), std::back_inserter(names), &Json::asString);
    return names;
}

std::optional<std::string> readSecret(const Properties& properties, const std::string& key,
                                      const Environment& environment) {
    const Properties provider = unfolded(properties, key);
    if (provider.withPrefix(key + ".").empty()) return provider.find(key);
    const std::string type = provider.find(key + ".type").value_or("default");
    if (type == "default") return provider.find(key + ".password");
    if (type != "environment") {
        fail(ErrorCode::kInvalidInput,
             R"({} has a password provider of the type "{}", but Henge has only "environment" and "default".)", key,
             type);
    }
    const auto variable = provider.find(key + ".variable");
    if (!variable) fail(ErrorCode::kInvalidInput, "{} must name its \"variable\".", key);
    return environment(*variable);
}

}  // namespace henge
