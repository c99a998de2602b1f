#pragma once

#include "core/net/HostAndPort.h"

namespace henge {

/// The scheme, host and port of a URL.
struct HttpOrigin {
    bool usesTls = false;
    /// In lower case.
    HostAndPort address;

    /// Nothing unless it is an http or https URL without a user.
    static std::optional<HttpOrigin> of(std::string_view url);

    /// "http://host:port"
    std::string str() const;
};

/// What follows the origin, such as "/a?b".
std::string_view targetOf(std::string_view url);

}  // namespace henge
