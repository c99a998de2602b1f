#pragma once

#include "core/model/Evidence.h"

namespace henge {

/// The path and query at which a process answers. Empty for a question to ZooKeeper.
std::string pathOf(const Question& question);

}  // namespace henge
