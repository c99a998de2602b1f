#pragma once

#include "ui/base/Page.h"
#include "ui/base/SubjectMenu.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

class QComboBox;
class QStackedWidget;

namespace henge {

class ServerMap;

class ServersPage final : public Page {
public:
    explicit ServersPage(const PageContext& context);

    struct ServerLine : ServerState {
        /// Unset if the queues could not be read.
        std::optional<QueueCounts> queue;
        bool isDraining = false;
        bool isThisMachine = false;
    };

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void refreshFigures(const ClusterSnapshot& snapshot);
    void refreshTable(const ClusterSnapshot& snapshot, std::map<Name, QueueCounts>& queues);
    void refreshMap(const ClusterSnapshot& snapshot, std::map<Name, QueueCounts>& queues);
    void switchView();
    void showMapMenu(const QPoint& position);
    void refreshCoordination();
    void refreshTools();
    ChosenHistoricals chosen() const;

    QPushButton* preview_ = makeButton("Preview loss");
    QPushButton* drain_ = makeButton("Drain…");
    QPushButton* cancelDrain_ = makeButton("Cancel drain…");
    QWidget* coordination_;
    IconView* coordinationIcon_ = new IconView(18);
    QLabel* coordinationText_ = makeParagraph();
    QPushButton* pause_ = makeButton({}, {}, "chip");
    Figure* historicals_ = new Figure("Historicals");
    Figure* copies_ = new Figure("Copies");
    Figure* fullest_ = new Figure("Fullest");
    Figure* others_ = new Figure("Others");
    ListTable<ServerLine>* table_;
    QComboBox* view_ = makePicker("View", 6);
    QStackedWidget* views_;
    ServerMap* map_;
    ElidedLabel* moves_ = new ElidedLabel("muted");
};

}  // namespace henge
