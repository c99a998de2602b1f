#pragma once

#include "ui/base/Page.h"
#include "ui/caches/PageCacheTables.h"
#include "ui/widgets/Card.h"

class QLineEdit;

namespace henge {

/// What is in RAM of the embedded node's segments and their columns, and what that does to a query's time.
class PageCacheView final : public QWidget {
public:
    /// `total` shows the sum over all segments.
    PageCacheView(const PageContext& context, Figure* total);

    /// Measures again if that is due. Call it only while the embedded node is open and on show.
    void poll();
    /// Measures again at once, if it is on show.
    void hurry();
    void forget();

private:
    void layOut();
    void survey();
    void showSurvey(std::shared_ptr<const ResidencySurvey> survey);
    void preselect();
    void followSelection();
    void measureChosen();
    void change(PageCacheChange change);
    void timeChosen();
    std::vector<SegmentId> idsOf(const std::vector<int>& sourceRows) const;

    PageContext context_;
    Figure* total_;
    QLineEdit* filter_;
    QPushButton* warm_ = makeButton("Warm");
    QPushButton* evict_ = makeButton("Evict");
    QPushButton* time_ = makeButton("Time a query", "run", "primary");
    DataTable* segments_ = new DataTable("residencyTable", ResidencyRows::columns());
    ListTable<ColumnResidency>* columns_ = makeColumnResidencyTable();
    ListTable<TimedQuery>* timingTable_ = makeTimingTable();
    Card* segmentCard_ = new Card("Segments", segments_);
    Card* columnCard_ = new Card("Columns", columns_);

    std::shared_ptr<const ResidencySurvey> survey_;
    Stopwatch sinceSurvey_;
    bool isHurried_ = true;
    /// After a warming or an eviction any segment may have changed.
    bool isAllOverdue_ = false;
    /// Set while exactly one is selected.
    std::optional<SegmentId> chosen_;
    std::optional<SegmentId> preselected_;
    std::vector<TimedQuery> timings_;
    Job surveyJob_;
    Job columnJob_;
    Job timingJob_;
};

}  // namespace henge
