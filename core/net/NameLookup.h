#pragma once

#include <stop_token>
#include <vector>
#include "core/base/Time.h"
#include "core/net/HostAndPort.h"

namespace henge {

/// The numeric addresses of these hosts, each once. A name that does not resolve within `patience` is left out.
std::vector<HostAndPort> lookUpAddresses(const std::vector<HostAndPort>& hosts, Millis patience,
                                         const std::stop_token& stop);

}  // namespace henge
