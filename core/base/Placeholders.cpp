#include "core/base/Placeholders.h"

#include <cstdlib>
#include <optional>
#include <vector>
#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

std::optional<std::string> fromEnvironment(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value ? std::optional<std::string>(value) : std::nullopt;
}

/// The JVM's properties that mean something without one.
std::optional<std::string> fromSystem(std::string_view name) {
    if (name == "user.home") return fromEnvironment("HOME");
    if (name == "user.name") return fromEnvironment("USER");
    if (name == "user.dir") return std::filesystem::current_path();
    if (name == "java.io.tmpdir") return "/tmp";
    return std::nullopt;
}

std::string valueOf(std::string_view placeholder) {
    const size_t fallbackAt = placeholder.find(":-");
    const std::string_view name = placeholder.substr(0, fallbackAt);
    const size_t colon = name.find(':');
    const std::string source = asciiLower(name.substr(0, colon));
    const std::string key(name.substr(colon + 1));
    std::optional<std::string> value;
    if (source == "env") value = fromEnvironment(key);
    if (source == "sys") value = fromSystem(key);
    if (source == "file") value = readFile(key.substr(key.find(':') + 1));
    if (value) return *value;
    if (fallbackAt == std::string_view::npos) fail(ErrorCode::kInvalidInput, "${{{}}} has no value.", name);
    return std::string(placeholder.substr(fallbackAt + 2));
}

}  // namespace

std::string withPlaceholdersFilled(std::string_view text) {
    std::string filled;
    std::vector<size_t> openAt;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("$${")) {
            filled += text[i++];
        } else if (text[i] == '}' && !openAt.empty()) {
            filled.replace(openAt.back(), std::string::npos, valueOf(filled.substr(openAt.back() + 2)));
            openAt.pop_back();
        } else {
            if (text.substr(i).starts_with("${")) openAt.push_back(filled.size());
            filled += text[i];
        }
    }
    return filled;
}

}  // namespace henge
