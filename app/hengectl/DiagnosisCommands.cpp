#include "app/hengectl/CommandLine.h"

namespace henge {

void addDiagnosisCommands(CommandLine&) {}

}  // namespace henge
