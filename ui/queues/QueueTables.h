#pragma once

#include "core/diagnosis/forecast/QueueReport.h"
#include "ui/widgets/ListTable.h"

namespace henge {

ListTable<PlacedEntry>* makeQueueTable();
ListTable<ServerQueue>* makeServerQueueTable();

/// What is known of why it failed, as sentences.
QString failureText(const QueueEntry& entry);

}  // namespace henge
