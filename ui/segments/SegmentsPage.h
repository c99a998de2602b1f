#pragma once

#include "core/diagnosis/search/SegmentSearch.h"
#include "ui/base/Page.h"
#include "ui/widgets/ListTable.h"
class QComboBox;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace henge {

class Banner;
class CoverageView;
class Switch;

/// The segments that match a filter: as a table, in groups, or on a timeline.
class SegmentsPage final : public Page {
public:
    explicit SegmentsPage(const PageContext& context);

    /// Writes the rows of the table, as they are filtered and sorted.
    void exportTo(const QString& path);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void layOut(const PageContext& context);
    void connectParts();
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    Notice emptyNotice(const ClusterSnapshot& snapshot) const;
    /// Brings the view on show up to the latest snapshot, filter and scope.
    void renewView();
    /// Takes a snapshot as the one on show, with the unused segments if they are wanted.
    void takeSnapshot(const std::shared_ptr<const ClusterSnapshot>& snapshot);
    void listUnused();
    void switchView();
    void listSegmentsOf(const SegmentScope& scope);
    void refreshCount();
    std::vector<SegmentId> selectedIds() const;
    void explainSelected();
    void dropSelected();
    void askForExport();

    QLineEdit* filter_;
    QComboBox* view_;
    QPushButton* scopeChip_;
    QLabel* count_;
    QAction* showUnused_;
    Switch* wantsUnused_;
    Banner* unusedNote_;
    QPushButton* explain_;
    QPushButton* change_ = nullptr;
    QPushButton* load_ = nullptr;
    QPushButton* drop_;
    QPushButton* export_;
    QPushButton* zoomOut_;
    QStackedWidget* views_;
    DataTable* table_;
    ListTable<SegmentTally>* groups_;
    CoverageView* coverage_;

    SegmentScope scope_;
    std::shared_ptr<const ClusterSnapshot> shown_;
    /// Null unless they were asked for and have come.
    std::shared_ptr<const std::vector<SegmentSummary>> unused_;
    Stopwatch sinceRenewal_;
    Job unusedJob_;
    Job mergeJob_;
    Job groupJob_;
    Job exportJob_;
};

}  // namespace henge
