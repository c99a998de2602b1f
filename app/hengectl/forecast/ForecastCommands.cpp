#include "app/hengectl/CommandLine.h"
#include "app/hengectl/forecast/QueuesCommand.h"

namespace henge {

void addForecastCommands(CommandLine& commandLine) {
    commandLine.add("queues", "List the loads and drops that are waiting or under way", showQueues);
}

}  // namespace henge
