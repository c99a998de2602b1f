#pragma once

#include "app/hengectl/Options.h"

namespace henge {

enum class ExitCode : uint8_t { kAllWell = 0, kFoundProblem = 1, kCouldNotWork = 2 };

// Each prints its result, and throws a Failure if it has none.
ExitCode showStatus(const Options& options);
ExitCode showServers(const Options& options);
ExitCode showSegments(const Options& options, bool wantsUnused);

}  // namespace henge
