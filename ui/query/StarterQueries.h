#pragma once

#include <array>
#include <string>

#include "core/operations/Connection.h"

namespace henge {

inline constexpr std::array<std::string_view, 5> kStarterTypes{"timeseries", "topN", "groupBy", "scan", "SQL"};

/// A query of one of `kStarterTypes` over the datasource's whole span, laid out for a person to edit.
std::string starterQuery(std::string_view type, const DataSourceSummary& dataSource,
                         const std::vector<ColumnSummary>& columns);

}  // namespace henge
