#include "ui/caches/BudgetTables.h"

#include "core/base/Units.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

using enum TableColumn::Kind;

constexpr const char* kUnlisted = "What it serves could not be read";
constexpr const char* kNoRam = "It does not announce its RAM. Select it, and type its tier's below";

Cell sizeOr(const std::optional<int64_t>& numBytes, const QString& whyUnknown) {
    return numBytes ? bytesCell(*numBytes) : blankCell(whyUnknown);
}

Cell neededCell(const BudgetLine& line) {
    Cell cell = sizeOr(line.budget.neededBytes(), line.budget.servedBytes ? toQt(line.jvmProblem) : kUnlisted);
    if (cell.number) cell.toolTip = "Served + heap + direct: the RAM in which all of its segments would stay";
    return cell;
}

Cell ramCell(const BudgetLine& line) {
    Cell cell = sizeOr(line.budget.ramBytes, kNoRam);
    if (cell.number) cell.toolTip = line.ramSource;
    return cell;
}

Cell fitCell(const BudgetLine& line) {
    const MemoryBudget& budget = line.budget;
    const std::optional<int64_t> room = budget.roomBytes();
    if (!room) return blankCell(budget.ramBytes ? toQt(line.jvmProblem) : kNoRam);
    if (*room < 0)
        return {.text = "JVM too large",
                .number = -1,
                .toolTip = "Heap and direct memory alone may take more than its RAM",
                .tone = Tone::kBad};
    if (!budget.servedBytes) return blankCell(kUnlisted);
    Cell cell = *room >= *budget.servedBytes ? shareCell(1, 1) : shareCell(*room, *budget.servedBytes);
    cell.toolTip = toQt(fmt::format("The JVM leaves at most {} for {} of segments", formatBytes(*room),
                                    formatBytes(*budget.servedBytes)));
    return cell;
}

}  // namespace

ListTable<BudgetLine>* makeBudgetTable() {
    using Line = BudgetLine;
    auto* table = new ListTable<Line>(
        "budgetTable",
        {.columns = {{"Server", kWideId, [](const Line& line) { return serversCell({line.server}); }},
                     {"Tier", kText, [](const Line& line) { return textCell(line.tier.str()); }},
                     {"Served", kNumber, [](const Line& line) { return sizeOr(line.budget.servedBytes, kUnlisted); }},
                     {"Capacity", kNumber, [](const Line& line) { return bytesCell(line.maxBytes); }},
                     {"Fill", kBar,
                      [](const Line& line) {
                          return line.budget.servedBytes ? fillCell(*line.budget.servedBytes, line.maxBytes)
                                                         : blankCell(kUnlisted);
                      }},
                     {"Heap", kNumber,
                      [](const Line& line) { return sizeOr(line.budget.heapBytes, toQt(line.jvmProblem)); }},
                     {"Direct", kNumber,
                      [](const Line& line) { return sizeOr(line.budget.directBytes, toQt(line.jvmProblem)); }},
                     {"Needs", kNumber, neededCell},
                     {"RAM", kNumber, ramCell},
                     {"Fits in RAM", kBar, fitCell}},
         .keyOf = [](const Line& line) { return line.server.str(); },
         .subjectOf = [](const Line& line) { return Subject(ServerRef{line.server}); }});
    table->setSpareColumns({"Tier", "Needs", "RAM", "Capacity", "Direct", "Heap"});
    return table;
}

ListTable<HoldingLine>* makeHoldingTable() {
    using Line = HoldingLine;
    auto* table = new ListTable<Line>(
        "holdingTable",
        {.columns = {{"Datasource", kWideId, [](const Line& line) { return textCell(line.dataSource.str()); }},
                     {"Segments", kNumber, [](const Line& line) { return countCell(line.held.numSegments); }},
                     {"Size", kNumber, [](const Line& line) { return bytesCell(line.held.numBytes); }},
                     {"Share", kBar,
                      [](const Line& line) { return shareCell(line.held.numBytes, line.numServerBytes); }}},
         .keyOf = [](const Line& line) { return line.dataSource.str(); }});
    table->setSpareColumns({"Segments", "Share"});
    return table;
}

}  // namespace henge
