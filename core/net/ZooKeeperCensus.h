#pragma once

#include <map>
#include "core/net/ZooKeeperAccess.h"

namespace henge {

/// How many children each child of `path` has, without listing them. Blocks, in a session of its own.
Result<std::map<std::string, int64_t>> countGrandchildren(const ZooKeeperAccess& access, const std::string& path,
                                                          const std::stop_token& stop);

}  // namespace henge
