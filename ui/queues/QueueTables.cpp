#include "ui/queues/QueueTables.h"

#include <cmath>

#include "core/base/Units.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

bool hasFailed(const QueueEntry& entry) { return entry.stage == QueueEntry::Stage::kFailed; }

Cell stateCell(const PlacedEntry& entry) {
    if (isFailing(entry)) {
        return {.text = toQt(entry.stateName()),
                .toolTip = failureText(entry),
                .tone = entry.failure.empty() ? Tone::kWarning : Tone::kBad};
    }
    return {.text = toQt(entry.stateName()),
            .toolTip = entry.isWorkedOn ? "" : "The server does not tell how many it works on at once",
            .tone = entry.isWorkedOn.value_or(false) ? Tone::kBusy : Tone::kMuted};
}

Cell positionCell(const PlacedEntry& entry) {
    return hasFailed(entry) ? blankCell("It is in no queue now") : countCell(entry.position);
}

Cell detailCell(const PlacedEntry& entry) {
    if (!entry.failure.empty())
        return textCell(hasFailed(entry) ? entry.failure : "Last time: " + entry.failure, Tone::kMuted);
    if (isFailing(entry)) return {.text = "Not served; cause unknown", .toolTip = failureText(entry)};
    if (entry.progress) return {.text = percentText(*entry.progress), .number = entry.progress, .bar = entry.progress};
    QString purpose = toQt(entry.purposeName());
    purpose[0] = purpose[0].toUpper();
    return {.text = purpose};
}

Cell ageCell(const PlacedEntry& entry) {
    return {.text = toQt(formatAge(entry.age)),
            .number = -entry.firstSeenAt,
            .toolTip = "First seen at " + shownMoment(entry.firstSeenAt)};
}

Cell attemptsCell(const PlacedEntry& entry) {
    Cell cell = countCell(entry.numAttempts);
    cell.toolTip = "The times that Henge saw it enter the queue. It misses attempts that fail quickly.";
    return cell;
}

Cell rateCell(const ServerQueue& queue) {
    if (!queue.bytesPerSecond) return blankCell(toQt(queue.remark()));
    return {.text = toQt(formatBytes(std::llround(*queue.bytesPerSecond)) + "/s"),
            .number = queue.bytesPerSecond,
            .toolTip = toQt(queue.remark())};
}

Cell timeLeftCell(const ServerQueue& queue) {
    if (!queue.timeLeft) return blankCell(toQt(queue.remark()));
    return {.text = toQt(formatAge(*queue.timeLeft)), .number = queue.timeLeft, .toolTip = toQt(queue.remark())};
}

}  // namespace

ListTable<PlacedEntry>* makeQueueTable() {
    using enum TableColumn::Kind;
    auto* table = new ListTable<PlacedEntry>(
        "queueTable",
        {.columns = {{"State", kText, stateCell},
                     {"Segment", kWideId,
                      [](const PlacedEntry& entry) { return subjectCell(entry.segment, entry.subject); }},
                     {"Detail", kWideProse, detailCell},
                     {"Position", kNumber, positionCell},
                     {"Size", kNumber, [](const PlacedEntry& entry) { return bytesCell(entry.numBytes); }},
                     {"Age", kNumber, ageCell},
                     {"Attempts", kNumber, attemptsCell},
                     {"Server", kText, [](const PlacedEntry& entry) { return serversCell({entry.server}); }}},
         .keyOf =
             [](const PlacedEntry& entry) {
                 return entry.server.str() + std::string(actionName(entry.action)) + entry.subject;
             },
         .subjectOf = [](const PlacedEntry& entry) { return entry.segment ? Subject(*entry.segment) : Subject(); }});
    table->setSpareColumns({"Size", "Attempts", "Age", "Position", "Server"});
    return table;
}

ListTable<ServerQueue>* makeServerQueueTable() {
    using enum TableColumn::Kind;
    auto* table = new ListTable<ServerQueue>(
        "serverQueueTable",
        {.columns = {{"Server", kText, [](const ServerQueue& queue) { return serversCell({queue.server}); }},
                     {"To load", kNumber, [](const ServerQueue& queue) { return countCell(queue.numToLoad); }},
                     {"Size", kNumber,
                      [](const ServerQueue& queue) { return bytesCell(queue.bytesToLoad.value_or(-1)); }},
                     {"To drop", kNumber, [](const ServerQueue& queue) { return countCell(queue.numToDrop); }},
                     {"Failed", kNumber, [](const ServerQueue& queue) { return countCell(queue.numFailed); }},
                     {"Rate", kNumber, rateCell},
                     {"Time left", kNumber, timeLeftCell},
                     {"Note", kWideProse,
                      [](const ServerQueue& queue) {
                          return textCell(queue.remark(), queue.stalledFor ? Tone::kWarning : Tone::kPlain);
                      }}},
         .keyOf = [](const ServerQueue& queue) { return queue.server.str(); },
         .subjectOf = [](const ServerQueue& queue) { return Subject(ServerRef{queue.server}); }});
    table->setSpareColumns({"To drop", "Size", "Note", "Failed"});
    return table;
}

QString failureText(const QueueEntry& entry) {
    if (!entry.failure.empty()) return sentence(entry.failure);
    return toQt(entry.subject + " left the queue of " + entry.server.str() +
                " without being served. Its load probably fails, and Druid keeps no reason.");
}

}  // namespace henge
