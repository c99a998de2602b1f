#pragma once

#include "ui/base/Page.h"

class QLineEdit;
class QPushButton;

namespace henge {

class DataTable;

class SegmentsPage final : public Page {
public:
    explicit SegmentsPage(const PageContext& context);

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    Notice emptyNotice(const ClusterSnapshot& snapshot) const;
    void refreshCount();
    std::vector<SegmentId> selectedIds() const;
    void explainSelected();
    void dropSelected();

    QLineEdit* filter_;
    QLabel* count_;
    QPushButton* explain_;
    QPushButton* change_;
    QPushButton* load_;
    QPushButton* drop_;
    DataTable* table_;
    /// The revision of the segments on show, and whether all their copies were known.
    std::optional<std::pair<uint64_t, bool>> shown_;
};

}  // namespace henge
