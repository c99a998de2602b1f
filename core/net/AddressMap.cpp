#include "core/net/AddressMap.h"

#include <absl/strings/str_split.h>
#include "core/base/Text.h"

namespace henge {

std::optional<AddressMap::Side> AddressMap::parseSide(std::string_view text) {
    std::string name = asciiLower(trimmed(text));
    const bool isSuffix = name == "*" || name.starts_with("*.") || name.starts_with("*:");
    if (isSuffix) name[0] = '_';  // A letter that a host may have.
    const std::optional<HostAndPort> address = HostAndPort::parse(name, 1);
    if (!address) return std::nullopt;
    const bool hasPort = HostAndPort::parse(name).has_value();
    return Side{address->host.substr(isSuffix ? 1 : 0), hasPort ? address->port : uint16_t{0}, isSuffix};
}

Result<AddressMap> AddressMap::parse(std::string_view text) {
    AddressMap map;
    const std::vector<std::string> entries =
        absl::StrSplit(std::string(text), absl::ByAnyChar(",\n"), absl::SkipWhitespace());
    for (const std::string& entry : entries) {
        const std::vector<std::string_view> sides = split(entry, '=');
        const auto from = sides.size() == 2 ? parseSide(sides[0]) : std::nullopt;
        const auto to = from ? parseSide(sides[1]) : std::nullopt;
        if (!to || to->isSuffix) {
            return failed(ErrorCode::kInvalidInput, "\"{}\" is not an address mapping; write HOST[:PORT]=HOST[:PORT].",
                          printable(shortened(trimmed(entry), 200)));
        }
        map.entries_.emplace_back(*from, *to);
    }
    return map;
}

HostAndPort AddressMap::operator()(const HostAndPort& address) const {
    const std::string host = asciiLower(address.host);
    for (const auto& [from, to] : entries_) {
        const bool isHost = from.isSuffix ? host.ends_with(from.host) : host == from.host;
        if (isHost && (from.port == 0 || from.port == address.port))
            return {to.host, to.port == 0 ? address.port : to.port};
    }
    return address;
}

}  // namespace henge
