#pragma once

#include "core/monitor/metrics/LatencyReport.h"
#include "ui/widgets/ListTable.h"

namespace henge {

struct LatencyRow {
    /// Points into the report, and keeps it alive.
    std::shared_ptr<const LatencyLine> line;
    bool knowsFailures = true;
};

ListTable<LatencyRow>* makeLatencyTable();

/// The column of the table of slow queries that opens a query with one click.
inline constexpr int kOpenQueryColumn = 0;
ListTable<ReportedQuery>* makeSlowQueryTable();

}  // namespace henge
