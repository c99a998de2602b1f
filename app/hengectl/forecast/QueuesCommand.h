#pragma once

#include "app/hengectl/Commands.h"

namespace henge {

ExitCode showQueues(const Options& options);

}  // namespace henge
