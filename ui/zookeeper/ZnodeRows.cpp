#include "ui/zookeeper/ZnodeRows.h"

#include <numeric>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Wording.h"

namespace henge {

QString sessionText(int64_t session) { return "0x" + QString::number(static_cast<quint64>(session), 16); }

std::vector<TableColumn> ZnodeRows::columns() {
    using enum TableColumn::Kind;
    return {{"Node", kWideId},     {"What it is"},    {"Held by"},
            {"Children", kNumber}, {"Data", kNumber}, {"Of the buffer", kBar}};
}

Cell ZnodeRows::cell(int row, int column) const {
    if (column == kName) return nameCell(line(row));
    if (column == kMeaning) return meaningCell(line(row));
    const ZnodeStat* stat = view_.statOf(line(row).path());
    if (!stat) return blankCell("It has not been read");
    if (column == kOwner) return ownerCell(*stat);
    if (column == kChildren) return stat->numChildren > 0 ? countCell(stat->numChildren) : Cell();
    if (column == kData) return stat->numDataBytes > 0 ? bytesCell(stat->numDataBytes) : Cell();
    return bufferCell(*stat);
}

Cell ZnodeRows::nameCell(const ZnodeOutline::Line& line) const {
    const std::string path = line.path();
    const ZnodeStat* stat = view_.statOf(path);
    const char* mark = view_.outline->listingOf(path) ? "▾" : stat && stat->numChildren > 0 ? "▸" : "\u2002";
    return {.text = QString("\u2003\u2009").repeated(line.depth) + mark + "\u2002" + toQt(printable(line.name())),
            .toolTip = toQt(printable(path))};
}

Cell ZnodeRows::meaningCell(const ZnodeOutline::Line& line) const {
    const std::string path = line.path();
    if (const ZnodeListing* listing = view_.outline->listingOf(path); listing && listing->isForbidden) {
        return {.text = "Forbidden", .toolTip = "Its ACL does not let this connection list it", .tone = Tone::kWarning};
    }
    const ZnodeMeaning meaning = meaningOfZnode(path, view_.basePath);
    if (line.isLeader()) return {.text = "Leader", .toolTip = toQt(meaning.sentence), .tone = Tone::kGood};
    return {.text = toQt(meaning.label), .toolTip = toQt(meaning.sentence)};
}

Cell ZnodeRows::ownerCell(const ZnodeStat& stat) const {
    if (stat.owner == 0) return {};
    const auto holder = view_.sessions.find(stat.owner);
    if (holder == view_.sessions.end())
        return {.text = sessionText(stat.owner), .toolTip = "A session of no process that has announced itself"};
    Cell cell = serversCell({holder->second});
    cell.toolTip = "It goes when session " + sessionText(stat.owner) + " ends";
    return cell;
}

Cell ZnodeRows::bufferCell(const ZnodeStat& stat) const {
    const int64_t numBytes = stat.numAnswerBytes();
    const double share = limit_.shareOf(numBytes);
    if (share < 0.01) return {};
    return {.text = percentText(share),
            .toolTip = toQt(fmt::format("Its {} takes {}, and jute.maxbuffer is {}",
                                        numBytes == stat.numListingBytes ? "listing" : "data", formatBytes(numBytes),
                                        formatBytes(limit_.numBytes))),
            .tone = limit_.isExceeded(numBytes) ? Tone::kBad
                    : limit_.isClose(numBytes)  ? Tone::kWarning
                                                : Tone::kPlain,
            .bar = std::min(share, 1.0)};
}

Subject ZnodeRows::subject(int row) const {
    // Servers have links instead: most paths name one, and its details would crowd out the payload.
    const std::optional<SegmentId> segment = meaningOfZnode(line(row).path(), view_.basePath).segment;
    return segment ? Subject(*segment) : Subject();
}

std::vector<int> ZnodeRows::arrange(const Arrangement& arrangement, const std::stop_token& stop) const {
    const std::string wanted = asciiLower(trimmed(arrangement.filter));
    std::vector<int> order;
    // From the bottom up, the first shallower line is the parent of the last one kept.
    uint32_t keptDepth = 0;
    for (int row = size() - 1; row >= 0 && !stop.stop_requested(); --row) {
        if (wanted.empty() || line(row).depth < keptDepth ||
            asciiLower(line(row).path()).find(wanted) != std::string::npos) {
            order.push_back(row);
            keptDepth = line(row).depth;
        }
    }
    std::ranges::reverse(order);
    return order;
}

std::vector<int> ZnodeRows::positionsOf(const Rows& earlier) const {
    if (static_cast<const ZnodeRows&>(earlier).view_.outline != view_.outline) return Rows::positionsOf(earlier);
    std::vector<int> positions(size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

}  // namespace henge
