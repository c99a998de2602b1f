#include "app/hengectl/forecast/QueuesCommand.h"

#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"

namespace henge {

ExitCode showQueues(const Options& options) {
    const auto snapshot = options.connect({.hasInventories = false, .hasUsedSegments = false})->snapshot();
    JsonListPrinter list;
    TextTable table({{"SERVER"}, {"ACTION"}, {"SEGMENT"}});
    for (const QueueEntry& entry : *snapshot->queue) {
        if (options.dataSource && !(entry.segment && options.includes(entry.segment->dataSource))) continue;
        const std::string action(actionName(entry.action));
        if (options.isJson) {
            list.add(Json::Object{{"server", entry.server.str()}, {"action", action}, {"id", entry.subject}});
        } else {
            table.add({entry.server.str(), action, entry.subject});
        }
    }
    const Freshness& queues = snapshot->loadQueues;
    if (queues.hasData()) options.isJson ? list.finish() : table.printOr("Nothing is queued.");
    if (queues.state == Freshness::State::kLive) return ExitCode::kAllWell;
    flushOutput();
    printNote(fmt::format("The load queues are {}. {}", queues.hasData() ? "out of date" : "unknown", queues.problem));
    return ExitCode::kCouldNotWork;
}

}  // namespace henge
