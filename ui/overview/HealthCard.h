#pragma once

#include "ui/overview/Checkup.h"
#include "ui/widgets/Controls.h"

namespace henge {

class Commands;
class FindingRow;

/// Answers "is anything wrong?" with the doctor's findings. A row stays as long as its finding does.
class HealthCard final : public QFrame {
public:
    explicit HealthCard(Commands& commands);

    /// Nothing stands for a first checkup that is under way.
    void showCheckup(const std::optional<Result<Checkup>>& checkup);

private:
    /// The cause, its place, and a count among the findings that share those.
    using Key = std::tuple<CauseKind, Name, int>;

    void showSummary(Tone tone, const QString& title, const QString& detail);
    void showFindings(const std::vector<Checkup::Line>& findings);
    void refreshFolding();

    Commands& commands_;
    IconView* icon_ = new IconView(28);
    QLabel* title_ = makeParagraph({}, "heading");
    QLabel* detail_ = makeParagraph({}, "muted");
    QVBoxLayout* lines_ = makeColumn(6);
    QPushButton* more_ = makeButton({}, {}, "link");
    std::map<Key, FindingRow*> rows_;
    /// The rows from the top down, and how many of them are not notes.
    std::vector<FindingRow*> order_;
    int64_t numFaults_ = 0;
    bool showsAll_ = false;
};

}  // namespace henge
