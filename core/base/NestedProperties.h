#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/Properties.h"

namespace henge {

/// Looks up an environment variable. An empty one counts as absent.
using Environment = std::function<std::optional<std::string>(const std::string&)>;

std::optional<std::string> processVariable(const std::string& name);

/// The entries under `prefix`, with those that hold JSON also spelled out: `a={"b": [1]}` adds `a.b` and `a.b[0]`.
/// A nested setting may be written either way.
Properties unfolded(const Properties& properties, std::string_view prefix);

/// A JSON list of names; none if the key is absent. Throws kInvalidInput.
std::vector<std::string> readNames(const Properties& properties, const std::string& key);

/// Plain text, or a password provider of the type "default" or "environment". Throws kInvalidInput for another type,
/// and no message holds the secret.
std::optional<std::string> readSecret(const Properties& properties, const std::string& key,
                                      const Environment& environment = processVariable);

}  // namespace henge
