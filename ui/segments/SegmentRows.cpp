#include "ui/segments/SegmentRows.h"

#include <QStringList>
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

Cell queuedWorkCell(std::span<const QueueEntry* const> entries) {
    if (entries.empty()) return {};
    QStringList orders;
    for (const QueueEntry* entry : entries) {
        orders << (entry->action == SegmentAction::kLoad ? "Load on " : "Drop from ") + toQt(entry->server.str());
    }
    const auto numLoads = std::ranges::count(entries, SegmentAction::kLoad, &QueueEntry::action);
    const char* text = numLoads == 0 ? "Drop" : numLoads == std::ssize(entries) ? "Load" : "Move";
    return {.text = text, .toolTip = orders.join('\n'), .tone = Tone::kBusy};
}

}  // namespace

std::vector<TableColumn> SegmentRows::columns() {
    using enum TableColumn::Kind;
    return {{"Datasource", kWideId}, {"Interval (UTC)"}, {"Part", kNumber}, {"State"},
            {"Size", kNumber},       {"Servers"},        {"Queued"},        {"Version", kWideId}};
}

Cell SegmentRows::cell(int row, int column) const {
    const SegmentRow& segment = at(row);
    switch (static_cast<SegmentField>(column)) {
        case SegmentField::kDataSource:
            return {.text = toQt(segment.id.dataSource.str()), .toolTip = toQt(segment.id.str())};
        case SegmentField::kInterval: return {.text = spanText(segment.id.interval)};
        case SegmentField::kPartition: return countCell(segment.id.partition);
        case SegmentField::kState: return segmentStateCell(search_.stateOf(segment));
        case SegmentField::kSize: return bytesCell(segment.numBytes);
        case SegmentField::kServers: return serversCell({segment.servers.begin(), segment.servers.end()});
        case SegmentField::kQueue: return queuedWorkCell(search_.queuedFor(segment.id));
        default: return textCell(segment.id.version.str(), Tone::kMuted);
    }
}

std::vector<int> SegmentRows::arrange(const Arrangement& arrangement, const std::stop_token& stop) const {
    const auto field =
        arrangement.sortColumn < 0 ? std::nullopt : std::optional(static_cast<SegmentField>(arrangement.sortColumn));
    return search_.find(arrangement.filter, field, arrangement.isDescending, stop);
}

std::vector<int> SegmentRows::positionsOf(const Rows& earlier) const {
    return matchRows(static_cast<const SegmentRows&>(earlier).search_.snapshot().segments, search_.snapshot().segments);
}

}  // namespace henge
