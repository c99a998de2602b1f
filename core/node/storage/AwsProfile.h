#pragma once

#include <string>

#include "core/base/NestedProperties.h"

namespace henge {

/// The profile that AWS_PROFILE names, or "default", from AWS's shared credentials and config files.
struct AwsProfile {
    std::string name;
    /// By keys in lower case. Empty if neither file has the profile.
    Properties settings;

    /// Throws kIo for a file that is there and cannot be read.
    static AwsProfile read(const Environment& environment);
};

}  // namespace henge
