#include "core/net/HostAndPort.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "core/base/Numbers.h"

namespace henge {

std::optional<HostAndPort> HostAndPort::parse(std::string_view text, std::optional<uint16_t> defaultPort) {
    int64_t port = defaultPort.value_or(0);
    if (const size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
        port = parseLong(text.substr(colon + 1)).value_or(0);
        text = text.substr(0, colon);
    }
    const bool isBracketed = text.starts_with('[') && text.ends_with(']');
    if (isBracketed) text = text.substr(1, text.size() - 2);
    const auto isAllowed = [&](char letter) {
        return absl::ascii_isalnum(letter) || letter == '.' ||
               (isBracketed ? letter == ':' : letter == '-' || letter == '_');
    };
    if (port < 1 || port > UINT16_MAX || text.empty() || !std::ranges::all_of(text, isAllowed)) return std::nullopt;
    return HostAndPort{std::string(text), static_cast<uint16_t>(port)};
}

std::string HostAndPort::str() const {
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

}  // namespace henge
