#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace henge {

struct HostAndPort {
    /// A name or an address; an IPv6 address has no brackets here.
    std::string host;
    uint16_t port = 0;

    /// Reads "host:port" or "[::1]:port". What it accepts is safe in a URL.
    static std::optional<HostAndPort> parse(std::string_view text, std::optional<uint16_t> defaultPort = {});

    std::string str() const;

    bool operator==(const HostAndPort&) const = default;
};

}  // namespace henge
