#pragma once

#include <optional>
#include <string>

#include "core/base/Time.h"

namespace henge {

struct AwsCredentials {
    std::string accessKey;
    std::string secretKey;
    /// Empty for keys that last.
    std::string sessionToken;
    std::optional<Millis> expiresAt;
    /// Where they came from, as it reads after "the credentials from". No other member may go into a message.
    std::string origin;
};

}  // namespace henge
