#include "ui/explain/SegmentList.h"

#include <QGuiApplication>

#include "ui/base/Commands.h"
#include "ui/base/Wording.h"

namespace henge {

ListTable<SegmentId>* makeSegmentList(Commands& commands) {
    using enum TableColumn::Kind;
    auto* list = new ListTable<SegmentId>(
        "segmentList",
        {.columns =
             {{"Datasource", kWideId,
               [](const SegmentId& id) { return Cell{.text = toQt(id.dataSource.str()), .toolTip = toQt(id.str())}; }},
              {"Interval (UTC)", kText,
               [](const SegmentId& id) { return Cell{.text = spanText(id.interval), .number = id.interval.start}; }},
              {"Part", kNumber, [](const SegmentId& id) { return countCell(id.partition); }},
              {"Version", kWideProse, [](const SegmentId& id) { return textCell(id.version.str(), Tone::kMuted); }}},
         .keyOf = [](const SegmentId& id) { return id.str(); },
         .subjectOf = [](const SegmentId& id) { return Subject(id); }});
    list->setSpareColumns({"Version"});
    const auto explain = [list, &commands] {
        const SegmentId* selected = list->selectedItem();
        // With a modifier, the click builds a selection.
        if (selected && QGuiApplication::keyboardModifiers() == Qt::NoModifier)
            emit commands.explanationWanted(SegmentId(*selected), false);
    };
    QObject::connect(list, &DataTable::clicked, list, explain);
    QObject::connect(list, &DataTable::activated, list, explain);
    return list;
}

void showInSegmentList(ListTable<SegmentId>& list, ListTable<SegmentId>::Items segments) {
    list.setHeightInRows(static_cast<int>(std::min<size_t>(segments->size(), 5)));
    list.setItems(std::move(segments));
}

}  // namespace henge
