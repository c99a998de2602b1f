#pragma once

#include "ui/overview/Checkup.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class CauseView;
class Commands;

/// A finding's title and harm. A click unfolds its evidence, its fix and its segments.
class FindingRow final : public QWidget {
public:
    explicit FindingRow(Commands& commands);

    /// Changes only what differs.
    void setFinding(const Checkup::Line& finding);

    bool isUnfolded() const { return fold_->isChecked(); }

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void refreshBody();
    void refreshSegments();

    Commands& commands_;
    Checkup::Line finding_;
    QVBoxLayout* column_ = makeColumn(6);
    QWidget* heading_;
    IconView* icon_ = new IconView(20);
    ElidedLabel* title_ = new ElidedLabel("strong");
    QLabel* harm_ = makeParagraph({}, "muted");
    QPushButton* explain_ = makeButton("Explain", {}, "chip");
    QPushButton* fold_ = makeButton({}, "chevron-down", "quiet");

    /// These are made when it first unfolds.
    QWidget* body_ = nullptr;
    CauseView* cause_ = nullptr;
    QLabel* listNote_ = nullptr;
    QPushButton* showAll_ = nullptr;
    ListTable<SegmentId>* list_ = nullptr;
};

}  // namespace henge
