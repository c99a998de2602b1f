#pragma once

#include "core/base/Json.h"

namespace henge {

/// Blanks the user and the query of every URL, the token after "Basic" or "Bearer", and the value of whatever is named
/// like a password, as in `password=x` or `"secretKey": "x"`.
std::string withoutSecrets(std::string_view text);

/// Does that to every text, blanks members that are named like a password, and leaves out load specs, ingestion specs
/// and the payloads of audit entries.
Json withoutSecrets(const Json& json);

/// Of a process's properties, only those that explain and the doctor read.
Json harmlessProperties(const Json& properties);

}  // namespace henge
