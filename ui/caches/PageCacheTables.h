#pragma once

#include "core/operations/PageCacheUse.h"
#include "ui/segments/SegmentRows.h"
#include "ui/widgets/ListTable.h"

namespace henge {

/// A survey as a table. It filters as the list of segments does.
class ResidencyRows final : public Rows {
public:
    enum Column { kSegment, kSize, kShare };
    static std::vector<TableColumn> columns();

    explicit ResidencyRows(std::shared_ptr<const ResidencySurvey> survey)
        : survey_(std::move(survey)), segments_(survey_->snapshot) {}

    const SegmentId& idAt(int row) const { return segments_.at(row).id; }
    int size() const override { return segments_.size(); }
    Cell cell(int row, int column) const override;
    Subject subject(int row) const override { return idAt(row); }
    std::vector<int> arrange(const Arrangement& arrangement, const std::stop_token& stop) const override;
    std::vector<int> positionsOf(const Rows& earlier) const override;

private:
    std::shared_ptr<const ResidencySurvey> survey_;
    SegmentRows segments_;
};

ListTable<ColumnResidency>* makeColumnResidencyTable();
ListTable<TimedQuery>* makeTimingTable();

}  // namespace henge
