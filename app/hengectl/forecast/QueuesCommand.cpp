#include "app/hengectl/forecast/QueuesCommand.h"

#include <cmath>
#include <thread>

#include "app/hengectl/JsonNulls.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/QueueReport.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

constexpr auto kRight = TextTable::Align::kRight;

std::unique_ptr<Connection> connect(const Options& options, int numSeconds) {
    if (options.recording) return options.connect({});
    if (numSeconds == 0) {
        auto connection = options.connect({.hasInventories = false, .hasUsedSegments = false});
        if (connection->snapshot()->queue->empty()) return connection;
    }
    // The order depends on where the other copies are, and only a server's own list shows that a load has finished.
    auto connection = options.connect({.hasUsedSegments = false});
    std::this_thread::sleep_for(std::chrono::seconds(numSeconds));
    return connection;
}

Json jsonOf(const PlacedEntry& entry, bool hasWatched) {
    const bool isQueued = entry.position > 0;
    return Json::Object{{"server", entry.server.str()},
                        {"action", actionName(entry.action)},
                        {"id", entry.subject},
                        {"size", orNull(entry.numBytes >= 0, entry.numBytes)},
                        {"queued", isQueued},
                        {"position", orNull(isQueued, entry.position)},
                        {"purpose", orNull(isQueued, entry.purposeName())},
                        {"workedOn", orNull(entry.isWorkedOn)},
                        {"ageMillis", orNull(hasWatched, entry.age)},
                        {"attempts", orNull(hasWatched, entry.numAttempts)},
                        {"failure", orNull(!entry.failure.empty(), entry.failure)}};
}

Json jsonOf(const ServerQueue& queue) {
    using enum ServerQueue::Basis;
    return Json::Object{{"server", queue.server.str()},
                        {"toLoad", queue.numToLoad},
                        {"toDrop", queue.numToDrop},
                        {"failed", queue.numFailed},
                        {"sizeToLoad", orNull(queue.bytesToLoad)},
                        {"bytesPerSecond", orNull(queue.bytesPerSecond)},
                        {"millisLeft", orNull(queue.timeLeft)},
                        {"basis", orNull(queue.basis != kUnknown, queue.basis == kObserved ? "observed" : "druid")},
                        {"stalledMillis", orNull(queue.stalledFor)}};
}

void printServers(const std::vector<ServerQueue>& servers) {
    TextTable table({{"SERVER"},
                     {"TO LOAD", kRight},
                     {"SIZE", kRight},
                     {"TO DROP", kRight},
                     {"FAILED", kRight},
                     {"RATE", kRight},
                     {"TIME LEFT", kRight},
                     {"NOTE"}});
    for (const ServerQueue& each : servers) {
        const char* unknown = each.numToLoad > 0 ? "?" : "-";
        table.add({each.server.str(), formatCount(each.numToLoad),
                   each.bytesToLoad ? formatBytes(*each.bytesToLoad) : "?", formatCount(each.numToDrop),
                   formatCount(each.numFailed),
                   each.bytesPerSecond ? formatBytes(std::llround(*each.bytesPerSecond)) + "/s" : unknown,
                   each.timeLeft ? formatAge(*each.timeLeft) : unknown, each.remark()});
    }
    table.printOr("Nothing is queued.");
}

void printEntries(const std::vector<PlacedEntry>& entries, bool hasWatched) {
    std::vector<TextTable::Column> columns{{"SERVER"}, {"#", kRight}, {"ACTION"}, {"STATE"}, {"SIZE", kRight}};
    if (hasWatched) columns.insert(columns.end(), {{"AGE", kRight}, {"ATTEMPTS", kRight}});
    columns.push_back({"SEGMENT"});
    TextTable table(columns);
    for (const PlacedEntry& each : entries) {
        std::vector<std::string> cells{each.server.str(), each.position > 0 ? formatCount(each.position) : "-",
                                       std::string(actionName(each.action)), asciiLower(each.stateName()),
                                       each.numBytes >= 0 ? formatBytes(each.numBytes) : "?"};
        if (hasWatched) cells.insert(cells.end(), {formatAge(each.age), formatCount(each.numAttempts)});
        cells.push_back(each.subject + (each.failure.empty() ? "" : ": " + each.failure));
        table.add(cells);
    }
    table.printOr("Nothing is queued.");
}

void printReport(const QueueReport& report, const Options& options, const QueuesArguments& arguments) {
    const bool hasWatched = arguments.numSeconds > 0 || options.recording;
    if (options.isJson) {
        JsonListPrinter list;
        if (arguments.isByServer) {
            for (const ServerQueue& each : report.servers) list.add(jsonOf(each));
        } else {
            for (const PlacedEntry& each : report.entries) list.add(jsonOf(each, hasWatched));
        }
        return list.finish();
    }
    if (arguments.isByServer) return printServers(report.servers);
    printEntries(report.entries, hasWatched);
    if (report.entries.empty()) return;
    print("\n");
    printServers(report.servers);
    print("\nDruid tells neither positions nor what is under way; both are derived.\n");
    if (!hasWatched) print("Add --watch SECONDS for ages, attempts and observed rates.\n");
    if (std::ranges::count(report.entries, 0, &PlacedEntry::position) > 0)
        print("A load that left the queue unserved probably fails. \"hengectl explain --probe ID\" asks why.\n");
}

}  // namespace

ExitCode showQueues(const Options& options, const QueuesArguments& arguments) {
    const auto connection = connect(options, arguments.numSeconds);
    QueueReport report;
    Freshness queues;
    std::vector<std::string> unknowns;
    orThrow(investigate(*connection, 0, {}, [&](Inquiry& inquiry) {
        report = reportQueues(inquiry);
        queues = inquiry.snapshot().loadQueues;
        unknowns = inquiry.unknowns();
    }));
    std::erase_if(report.entries, [&](const QueueEntry& entry) {
        return options.dataSource && !(entry.segment && options.includes(entry.segment->dataSource));
    });
    std::erase_if(report.servers, [&](const ServerQueue& each) {
        return !std::ranges::binary_search(report.entries, each.server, {}, &QueueEntry::server);
    });
    if (queues.hasData()) printReport(report, options, arguments);
    flushOutput();
    for (const std::string& unknown : unknowns) printNote(unknown);
    if (queues.state == Freshness::State::kLive) return ExitCode::kAllWell;
    printNote(fmt::format("The load queues are {}. {}", queues.hasData() ? "out of date" : "unknown", queues.problem));
    return ExitCode::kCouldNotWork;
}

}  // namespace henge
