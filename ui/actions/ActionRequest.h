#pragma once

#include "core/model/Action.h"
#include "core/operations/membership/MemberTerms.h"

namespace henge {

/// What an ActionDialog is about. A number is that of a logged action to undo.
using ActionRequest = std::variant<Action, MembershipChange, int64_t>;

}  // namespace henge
