#pragma once

#include "core/diagnosis/Findings.h"
#include "ui/widgets/Card.h"

namespace henge {

class Commands;

/// Answers "is anything wrong?".
class HealthCard final : public QFrame {
public:
    explicit HealthCard(Commands& commands);
    void showHealthOf(const ClusterSnapshot& snapshot);

private:
    QHBoxLayout* addLine(Tone tone, const QString& title, const QString& detail);
    void addFinding(const Fault& finding);

    Commands& commands_;
    QVBoxLayout* lines_ = makeColumn();
    /// The findings on show, and the words for when there are none.
    std::optional<std::pair<std::vector<Fault>, QString>> shown_;
};

}  // namespace henge
