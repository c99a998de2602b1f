#include "ui/models/Cell.h"

#include "core/base/Units.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"

namespace henge {

Cell blankCell(const QString& reason) { return {.text = "–", .toolTip = reason, .tone = Tone::kMuted}; }

Cell textCell(std::string_view text, Tone tone) { return {.text = toQt(text), .tone = tone}; }

Cell countCell(int64_t count) { return {.text = toQt(formatCount(count)), .number = count}; }

Cell bytesCell(int64_t numBytes) {
    if (numBytes < 0) return blankCell("The size is not known");
    return {.text = toQt(formatBytes(numBytes)), .number = numBytes, .toolTip = toQt(countOf(numBytes, "byte"))};
}

Cell shareCell(int64_t part, int64_t whole) {
    if (whole <= 0) return blankCell();
    const double share = static_cast<double>(part) / static_cast<double>(whole);
    return {.text = percentText(share),
            .number = share,
            .toolTip = toQt(formatBytes(part) + " of " + formatBytes(whole)),
            .bar = share};
}

Cell fillCell(int64_t numBytes, int64_t maxBytes) {
    Cell cell = shareCell(numBytes, maxBytes);
    if (cell.bar >= 0.9) cell.tone = cell.bar >= 0.98 ? Tone::kBad : Tone::kWarning;
    return cell;
}

Cell clockCell(Millis time) {
    return {.text = clockText(time),
            .number = time,
            .toolTip = toQt(formatTime(time, shownZone().offsetAt(time))),
            .tone = Tone::kMuted};
}

Cell durationCell(double millis) { return {.text = toQt(formatDuration(millis)), .number = millis}; }

Cell memoryReadsCell(const QueryReads& reads) {
    Cell cell = bytesCell(reads.memoryBytes());
    cell.toolTip = toQt(formatBytes(reads.hotBytes) + " from hot columns, and " + formatBytes(reads.pageCacheBytes) +
                        " from the page cache");
    return cell;
}

Cell diskReadsCell(const QueryReads& reads) {
    Cell cell = bytesCell(reads.diskBytes);
    cell.toolTip += ", with what the kernel read ahead";
    return cell;
}

Cell serversCell(std::vector<Name> servers) {
    if (servers.empty()) return blankCell("No server");
    QString text;
    for (const Name server : servers) text += (text.isEmpty() ? "" : kServerSeparator) + toQt(server.str());
    return {.text = text, .servers = std::move(servers)};
}

}  // namespace henge
