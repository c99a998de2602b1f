#pragma once

#include <span>
#include <string_view>

#include "core/base/Json.h"

namespace henge {

template <class Parser>
struct NamedParser {
    std::string_view name;
    Parser parse;
};

/// Throws kUnsupported if `name` is among the space-separated names that only Druid has, or else kInvalidInput.
[[noreturn]] void refuseType(std::string_view kind, std::string_view name, std::string_view onlyInDruid);

/// Throws kUnsupported if the member is present and not empty.
void refuseMember(const Json& json, std::string_view key);

template <class Parser, size_t kSize>
Parser parserNamed(const NamedParser<Parser> (&parsers)[kSize], std::string_view kind, std::string_view name,
                   std::string_view onlyInDruid) {
    for (const auto& parser : parsers) {
        if (parser.name == name) return parser.parse;
    }
    refuseType(kind, name, onlyInDruid);
}

}  // namespace henge
