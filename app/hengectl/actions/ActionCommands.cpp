#include "app/hengectl/CommandLine.h"

namespace henge {

void addActionCommands(CommandLine&) {}

}  // namespace henge
