#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/Json.h"
#include "core/base/Time.h"

namespace henge {

/// Settings in Java's .properties syntax. Typed reads throw kInvalidInput, naming the key.
class Properties {
public:
    /// Adds the entries of one file's text; later entries replace earlier ones.
    void parse(std::string_view text);
    void set(std::string key, std::string value) { values_[std::move(key)] = std::move(value); }

    const std::map<std::string, std::string, std::less<>>& asWritten() const { return values_; }

    /// With its placeholders filled in, and without surrounding spaces. An empty value counts as absent.
    std::optional<std::string> find(std::string_view key) const;
    int64_t integerOr(std::string_view key, int64_t fallback, int64_t low, int64_t high) const;
    int64_t bytesOr(std::string_view key, int64_t fallback) const;
    bool flagOr(std::string_view key, bool fallback) const;
    /// An ISO 8601 period such as "PT30S". Months and years count from now.
    Millis periodOr(std::string_view key, Millis fallback) const;
    /// Null if it is absent.
    Json json(std::string_view key) const;

    /// The entries whose keys start with `prefix`, by their whole keys, and with their values as `find` gives them.
    std::map<std::string, std::string> withPrefix(std::string_view prefix) const;

private:
    std::map<std::string, std::string, std::less<>> values_;
};

/// "20g" is 20 × 10⁹ bytes, and "20Gi" or "20GiB" is 20 × 2³⁰.
std::optional<int64_t> parseByteSize(std::string_view text);

}  // namespace henge
