#pragma once

#include <string>
#include "core/model/Action.h"

namespace henge {

/// The hengectl command that plans `action`, quoted for a shell. It has neither --zk nor --yes.
std::string commandFor(const Action& action);

/// One word for a POSIX shell.
std::string shellQuoted(std::string_view text);

}  // namespace henge
