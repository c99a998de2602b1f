#pragma once

#include <vector>

#include "ui/base/Page.h"
#include "ui/base/Subject.h"

class QMenu;

namespace henge {

// What can be done with segments and servers, the same in every menu. An entry only emits a signal of Commands.

/// Load, drop and mark; on the embedded node, drop alone. Also warm and evict, for those on this machine.
void addSegmentChanges(QMenu& menu, const PageContext& context, std::vector<SegmentId> segments);

/// Preview a loss, drain and cancel a drain, for those of `servers` that are Historicals of a cluster.
void addServerChanges(QMenu& menu, const PageContext& context, const std::vector<Name>& servers);

/// The context menu of a table's selected rows.
void addSubjectEntries(QMenu& menu, const PageContext& context, const std::vector<Subject>& subjects);

/// The Historicals of a cluster among some servers.
struct ChosenHistoricals {
    std::vector<Name> all;
    /// While the dynamic config is unknown, each is in both lists.
    std::vector<Name> toDrain;
    std::vector<Name> draining;

    ChosenHistoricals() = default;
    ChosenHistoricals(const Sources& sources, const std::vector<Name>& servers);
};

}  // namespace henge
