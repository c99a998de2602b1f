#pragma once

#include "core/diagnosis/search/SegmentSearch.h"
#include "ui/base/Page.h"
#include "ui/widgets/ListTable.h"
class QComboBox;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace henge {

class CoverageView;

/// The segments that match a filter: as a table, in groups, or on a timeline.
class SegmentsPage final : public Page {
public:
    explicit SegmentsPage(const PageContext& context);

    /// Writes the rows of the table, as they are filtered and sorted.
    void exportTo(const QString& path);

private:
    void layOut(const PageContext& context);
    void connectParts();
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    Notice emptyNotice(const ClusterSnapshot& snapshot) const;
    /// Brings the view on show up to the latest snapshot, filter and scope.
    void renewView();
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
    Stopwatch sinceRenewal_;
    Job groupJob_;
    Job exportJob_;
};

}  // namespace henge
