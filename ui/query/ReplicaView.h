#pragma once

#include "core/operations/workbench/ReplicaComparison.h"
#include "ui/widgets/ListTable.h"
class QLabel;

namespace henge {

class Banner;
class Commands;

/// How the copies of each segment answered one query, and how each server did.
class ReplicaView final : public QWidget {
public:
    explicit ReplicaView(Commands& commands);

    void showComparison(ReplicaComparison comparison);

private:
    void describeSelected();

    Banner* summary_;
    ListTable<ServerReplicas>* servers_;
    ListTable<SegmentReplicas>* segments_;
    QLabel* detail_;
};

}  // namespace henge
