#include "ui/models/ClusterCells.h"

#include <QStringList>
#include <array>

#include "core/base/Numbers.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/QueueReport.h"
#include "ui/base/Wording.h"

namespace henge {

Cell segmentStateCell(SegmentState state) {
    using enum Tone;
    constexpr std::array kTones{kBad, kWarning, kMuted, kMuted, kMuted, kMuted, kGood};
    return {.text = toQt(stateName(state)),
            .toolTip = toQt(stateMeaning(state)),
            .tone = kTones[static_cast<size_t>(state)]};
}

Cell serverStateCell(const ServerState& server, bool isDraining) {
    if (isDraining && server.role == ServerRole::kHistorical) {
        const Cell own = serverStateCell(server);
        if (own.tone != Tone::kGood)
            return {.text = "Draining, " + own.text.toLower(), .toolTip = own.toolTip, .tone = own.tone};
        return {.text = "Draining",
                .toolTip = "The Coordinator gives it nothing new, and moves its segments to the rest of its tier.",
                .tone = Tone::kBusy};
    }
    if (!server.unreachableBecause.empty())
        return {.text = "Unreachable", .toolTip = sentence(server.unreachableBecause), .tone = Tone::kWarning};
    if (server.role != ServerRole::kHistorical || server.inventory.state == Freshness::State::kLive)
        return textCell("Online", Tone::kGood);
    if (server.inventory.state == Freshness::State::kLoading) return textCell("Reading…", Tone::kBusy);
    return {.text = server.inventory.hasData() ? "Out of date" : "Unknown",
            .toolTip = sentence(server.inventory.problem),
            .tone = Tone::kWarning};
}

QString roleText(const ServerState& server, bool isThisMachine) {
    return toQt(roleName(server.role)) + (server.isLeader ? " (leader)" : isThisMachine ? " (here)" : "");
}

Cell queueStageCell(const QueueEntry& entry) {
    const bool isLoad = entry.action == SegmentAction::kLoad;
    if (entry.stage == QueueEntry::Stage::kFailed)
        return {.text = "Failed", .toolTip = sentence(entry.failure), .tone = Tone::kBad};
    if (entry.stage == QueueEntry::Stage::kWorking) return textCell(isLoad ? "Loading" : "Dropping", Tone::kBusy);
    return textCell(isLoad ? "To load" : "To drop", Tone::kMuted);
}

Cell segmentCell(const SegmentId& id) {
    QString text = toQt(id.dataSource.str() + " · " +
                        (id.interval.contains(kEternity) ? "all time" : formatBriefTime(id.interval.start)));
    if (id.partition > 0) text += QString(" · #%1").arg(id.partition);
    return {.text = text, .toolTip = toQt(id.str())};
}

Cell subjectCell(const std::optional<SegmentId>& segment, const std::string& text) {
    return segment ? segmentCell(*segment) : textCell(text);
}

DiskUse diskUseOf(const ClusterSnapshot& snapshot) {
    DiskUse use;
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        use.copies = {use.copies.numSegments + server.served.numSegments,
                      wrappingAdd(use.copies.numBytes, server.served.numBytes)};
        use.maxBytes = wrappingAdd(use.maxBytes, server.maxBytes);
        ++use.numHistoricals;
    }
    return use;
}

QString fillText(int64_t numBytes, int64_t maxBytes) {
    return maxBytes > 0 ? shareCell(numBytes, maxBytes).text + " of " + toQt(formatBytes(maxBytes)) : "No known limit";
}

void QueueCounts::add(const QueueEntry& entry) {
    if (isFailing(entry)) {
        ++numFailed;
    } else {
        ++(entry.action == SegmentAction::kLoad ? numToLoad : numToDrop);
    }
}

QString QueueCounts::text() const {
    QStringList parts;
    for (const auto& [count, words] :
         {std::pair{numToLoad, " to load"}, {numToDrop, " to drop"}, {numFailed, " failed"}}) {
        if (count > 0) parts << toQt(formatCount(count)) + words;
    }
    return parts.join(", ");
}

QueueCounts countQueue(const ClusterSnapshot& snapshot) {
    QueueCounts counts;
    for (const QueueEntry& entry : *snapshot.queue) counts.add(entry);
    return counts;
}

}  // namespace henge
