#pragma once

#include "core/operations/ResultTable.h"
#include "core/operations/workbench/ReplicaComparison.h"

namespace henge {

void printTable(const ResultTable& result);
void printProfile(const QueryProfile& profile, bool isJson);
/// As text, it leaves out the segments that are well.
void printComparison(const ReplicaComparison& comparison, bool isJson);

}  // namespace henge
