#pragma once

#include "ui/base/Page.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class ServersPage final : public Page {
public:
    explicit ServersPage(const PageContext& context);

    struct ServerLine : ServerState {
        /// Unset if the queues could not be read.
        std::optional<QueueCounts> queue;
    };

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void refreshFigures(const ClusterSnapshot& snapshot);

    Figure* historicals_ = new Figure("Historicals");
    Figure* copies_ = new Figure("Copies");
    Figure* fullest_ = new Figure("Fullest");
    Figure* others_ = new Figure("Others");
    ListTable<ServerLine>* table_;
};

}  // namespace henge
