#pragma once

#include <map>

#include "core/base/NestedProperties.h"

namespace henge {

using Variables = std::map<std::string, std::string>;

/// An environment of these variables alone. Instance metadata is off unless they give it an endpoint, so that no test
/// can call the real one.
inline Environment environmentOf(Variables variables) {
    if (!variables.contains("AWS_EC2_METADATA_SERVICE_ENDPOINT")) variables["AWS_EC2_METADATA_DISABLED"] = "true";
    return [variables = std::move(variables)](const std::string& name) {
        return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
    };
}

inline Properties propertiesOf(std::string_view text) {
    Properties properties;
    properties.parse(text);
    return properties;
}

}  // namespace henge
