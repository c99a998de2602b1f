#pragma once

#include <vector>
#include "core/base/Result.h"
#include "core/net/HostAndPort.h"

namespace henge {

/// Where to connect in place of an address that cannot be reached as it is advertised.
class AddressMap {
public:
    /// Reads "FROM=TO", with commas or line breaks between several. Each side is HOST or HOST:PORT, and FROM's host may
    /// be "*" or "*.suffix".
    static Result<AddressMap> parse(std::string_view text);

    /// By the first entry that matches. A TO without a port keeps the port.
    HostAndPort operator()(const HostAndPort& address) const;

private:
    struct Side {
        std::string host;
        /// 0 for any.
        uint16_t port = 0;
        bool isSuffix = false;
    };

    static std::optional<Side> parseSide(std::string_view text);

    std::vector<std::pair<Side, Side>> entries_;
};

}  // namespace henge
