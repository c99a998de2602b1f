#pragma once

#include "app/hengectl/Commands.h"

namespace henge {

struct PreviewArguments {
    std::optional<std::string> rulesFile;
    bool isForDefaults = false;
    std::vector<std::string> lost;
    std::vector<std::string> drained;
    std::vector<std::string> added;
    std::optional<std::string> date;
    bool listsIds = false;
};

ExitCode showPreview(const Options& options, const PreviewArguments& arguments);

/// With neither a datasource nor the defaults named, all lists.
ExitCode showRules(const Options& options, bool isForDefaults);

}  // namespace henge
