#pragma once

#include "core/operations/audit/MemoryBudget.h"
#include "ui/widgets/ListTable.h"

namespace henge {

struct BudgetLine {
    Name server;
    Name tier;
    int64_t maxBytes = 0;
    MemoryBudget budget;
    /// Why the JVM's limits are unknown.
    std::string jvmProblem;
    /// Who says how much RAM it has.
    const char* ramSource = "";
};

/// What one server holds of a datasource.
struct HoldingLine {
    Name dataSource;
    Holding held;
    int64_t numServerBytes = 0;
};

ListTable<BudgetLine>* makeBudgetTable();
ListTable<HoldingLine>* makeHoldingTable();

}  // namespace henge
