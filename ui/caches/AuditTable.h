#pragma once

#include "core/operations/audit/AuditFinding.h"
#include "ui/widgets/ListTable.h"

namespace henge {

ListTable<AuditFinding>* makeAuditTable();

}  // namespace henge
