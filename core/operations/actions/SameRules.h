#pragma once

#include "core/base/Json.h"

namespace henge {

// Druid gives rules back in its own spelling, with defaults filled in. Both take lists, and throw kInvalidInput.

/// Whether they mean the same, members that Henge does not know included.
bool areSameRules(const Json& left, const Json& right);

/// The same, but allows for unknown members that only one side has: Druid drops some, and adds others.
bool areRulesStoredAs(const Json& sent, const Json& stored);

}  // namespace henge
