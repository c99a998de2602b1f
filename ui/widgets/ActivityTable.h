#pragma once

#include "core/model/ClusterSnapshot.h"
#include "ui/widgets/ListTable.h"

namespace henge {

/// Loads, drops, failures, arrivals and departures, the newest first.
ListTable<Activity>* makeActivityTable(const QString& name);

}  // namespace henge
