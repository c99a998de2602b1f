#pragma once

#include "app/hengectl/Commands.h"

namespace henge {

struct QueuesArguments {
    /// How long to watch first; 0 for one look.
    int numSeconds = 0;
    bool isByServer = false;
};

ExitCode showQueues(const Options& options, const QueuesArguments& arguments);

}  // namespace henge
