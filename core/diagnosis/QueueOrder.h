#pragma once

#include "core/diagnosis/Fleet.h"

namespace henge {

struct RankedEntry {
    /// In the order in which the Coordinator hands them out.
    enum class Purpose : uint8_t { kDrop, kFirstCopy, kReplica, kMove };

    const QueueEntry* entry = nullptr;
    Purpose purpose = Purpose::kFirstCopy;
};

/// One server's queue, head first. Druid does not tell the order, so it is derived: by purpose, then the newest
/// interval first. A load whose other copies are unknown counts as a first copy. Failed entries are left out.
std::vector<RankedEntry> rankQueue(Inquiry& inquiry, const Fleet& fleet, Name server);

/// How many entries a Historical works on at once; nothing if it does not tell.
std::optional<int64_t> numLoadingThreads(Inquiry& inquiry, Name server);

}  // namespace henge
