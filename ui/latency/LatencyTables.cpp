#include "ui/latency/LatencyTables.h"

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/metrics/LatencyWords.h"
#include "ui/base/Wording.h"
#include "ui/latency/LatencyCharts.h"

namespace henge {

namespace {

using enum TableColumn::Kind;

template <Percentile kMember>
Cell percentileCell(const LatencyRow& row) {
    const LatencyFigures& figures = row.line->overall;
    return figures.numQueries > 0 ? durationCell(figures.*kMember) : blankCell("Only its cache hits are known");
}

Cell vantageCell(const LatencyRow& row) {
    constexpr std::array kMeanings{"From a client's request to the end of the answer",
                                   "Its parts of queries that a Broker split up",
                                   "Queries that this Router passed to a Broker"};
    const std::optional<Vantage> vantage = row.line->vantage;
    if (!vantage) return blankCell();
    return {.text = toQt(titleOf(*vantage)), .toolTip = kMeanings.at(static_cast<size_t>(*vantage))};
}

Cell nameCell(const LatencyRow& row) {
    // The column of vantages is the first to be hidden.
    const QString meaning = row.line->vantage ? "\n" + vantageCell(row).toolTip : "";
    const char* suffix = row.line->vantage == Vantage::kPart ? " (parts)" : "";
    return {.text = nameOf(*row.line) + suffix, .toolTip = nameOf(*row.line) + meaning};
}

Cell failuresCell(const LatencyRow& row) {
    return row.knowsFailures ? countCell(row.line->overall.numFailed) : blankCell("Prometheus does not tell");
}

Cell hitRateCell(const LatencyRow& row) {
    const LatencyFigures& figures = row.line->overall;
    const std::optional<double> rate = figures.hitRate();
    if (!rate) return blankCell("No lookups in its cache were reported");
    return {.text = percentText(*rate),
            .number = rate,
            .toolTip =
                toQt(formatCount(figures.numHits) + " of " + countOf(figures.numHits + figures.numMisses, "lookup"))};
}

Cell openCell(const ReportedQuery& query) {
    if (!query.native.empty() || !query.sql.empty()) return {.text = "Open ›", .toolTip = "Open it in Query"};
    return blankCell("Its text is not known. Add the request logs to get it.");
}

Cell queryCell(const ReportedQuery& query) {
    const QString text = toQt(shortened(query.sql.empty() ? query.native : query.sql, 600));
    const QString brief = query.sql.empty() ? toQt(query.type) : text.simplified();
    return {.text = (query.hasFailed ? "Failed: " : "") + brief,
            .toolTip = (toQt(query.id) + "\n" + text).trimmed(),
            .tone = query.hasFailed ? Tone::kBad : Tone::kPlain};
}

}  // namespace

ListTable<LatencyRow>* makeLatencyTable() {
    auto* table = new ListTable<LatencyRow>(
        "latencyTable", {.columns = {{"Name", kWideId, nameCell},
                                     {"Times of", kText, vantageCell},
                                     {"Queries", kNumber,
                                      [](const LatencyRow& row) { return countCell(row.line->overall.numQueries); }},
                                     {"Failed", kNumber, failuresCell},
                                     {"p50", kNumber, percentileCell<&LatencyFigures::p50>},
                                     {"p95", kNumber, percentileCell<&LatencyFigures::p95>},
                                     {"p99", kNumber, percentileCell<&LatencyFigures::p99>},
                                     {"Hits", kNumber, hitRateCell}},
                         .keyOf = [](const LatencyRow& row) {
                             return fmt::format("{} {}", row.line->vantage ? keyOf(*row.line->vantage) : "",
                                                row.line->name);
                         }});
    table->setSpareColumns({"Times of", "Failed", "Hits", "Queries"});
    return table;
}

ListTable<ReportedQuery>* makeSlowQueryTable() {
    auto* table = new ListTable<ReportedQuery>(
        "slowQueryTable",
        {.columns = {{"", kText, openCell},
                     {"Took", kNumber,
                      [](const ReportedQuery& query) { return durationCell(static_cast<double>(query.millis)); }},
                     {"Query", kWideProse, queryCell},
                     {"Datasource", kText, [](const ReportedQuery& query) { return textCell(query.dataSource); }},
                     {"Ended", kClock, [](const ReportedQuery& query) { return clockCell(query.endedAt); }},
                     {"Server", kText, [](const ReportedQuery& query) { return textCell(query.server); }}},
         .keyOf = [](const ReportedQuery& query) {
             return fmt::format("{} {} {}", query.endedAt, query.server, query.id);
         }});
    table->setSpareColumns({"Server", "Datasource", "Ended"});
    return table;
}

}  // namespace henge
