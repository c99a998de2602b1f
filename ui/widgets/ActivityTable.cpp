#include "ui/widgets/ActivityTable.h"

#include <array>

#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

Cell kindCell(const Activity& activity) {
    using enum Tone;
    // In the order of Activity::Kind.
    constexpr std::array<std::pair<const char*, Tone>, 5> kKinds{
        {{"Loaded", kGood}, {"Dropped", kBusy}, {"Failed", kBad}, {"Arrived", kGood}, {"Left", kWarning}}};
    const auto& [text, tone] = kKinds[static_cast<size_t>(activity.kind)];
    return {.text = text, .toolTip = sentence(activity.detail), .tone = tone};
}

Cell activitySubjectCell(const Activity& activity) {
    // The server's own column is the first to go in a narrow table.
    const bool isOfServer =
        activity.kind == Activity::Kind::kServerArrived || activity.kind == Activity::Kind::kServerLeft;
    return subjectCell(activity.segment,
                       isOfServer ? activity.subject + " " + activity.server.str() : activity.subject);
}

Subject subjectOf(const Activity& activity) {
    return activity.segment ? Subject(*activity.segment) : Subject(ServerRef{activity.server});
}

}  // namespace

ListTable<Activity>* makeActivityTable(const QString& name) {
    using enum TableColumn::Kind;
    auto* table = new ListTable<Activity>(
        name, {.columns = {{"Time", kClock, [](const Activity& item) { return clockCell(item.time); }},
                           {"Event", kText, kindCell},
                           {"Subject", kWideId, activitySubjectCell},
                           {"Size", kNumber, [](const Activity& item) { return bytesCell(item.numBytes); }},
                           {"Server", kText, [](const Activity& item) { return serversCell({item.server}); }}},
               .keyOf = [](const Activity& item) { return std::to_string(item.serial); },
               .subjectOf = subjectOf,
               .isLastFirst = true});
    table->setSpareColumns({"Size", "Server"});
    table->setPlaceholder("Nothing has been loaded or dropped since Henge began to watch.");
    return table;
}

}  // namespace henge
