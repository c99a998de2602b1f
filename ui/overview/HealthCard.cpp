#include "ui/overview/HealthCard.h"

#include <array>

#include "core/base/Text.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"

namespace henge {

HealthCard::HealthCard(Commands& commands) : commands_(commands) {
    setObjectName("card");
    lines_->setContentsMargins(14, 12, 14, 12);
    setLayout(lines_);
}

void HealthCard::showHealthOf(const ClusterSnapshot& snapshot) {
    const char* settled = snapshot.segments.size() == 0 ? "Every server answers. There are no segments yet."
                                                        : "Every segment that should be served is served.";
    const std::pair state(findTrouble(snapshot), snapshot.isSettled() ? QString(settled) : QString());
    if (std::exchange(shown_, state) == state) return;
    clearLayout(*lines_);
    for (const Fault& finding : state.first) addFinding(finding);
    if (!snapshot.isSettled()) {
        addLine(Tone::kBusy, "Still reading…", "Some servers have not answered yet.");
    } else if (state.first.empty()) {
        addLine(Tone::kGood, "All is well", settled);
    }
}

QHBoxLayout* HealthCard::addLine(Tone tone, const QString& title, const QString& detail) {
    QVBoxLayout* words = makeColumn(2);
    words->addWidget(makeParagraph(title, "heading"));
    words->addWidget(makeParagraph(detail, "muted"));
    QHBoxLayout* line = makeRow(kGap);
    line->addWidget(new IconView(28, toneIcon(tone)));
    line->addLayout(words, 1);
    lines_->addLayout(line);
    return line;
}

void HealthCard::addFinding(const Fault& finding) {
    const Tone tone = std::array{Tone::kBad, Tone::kWarning, Tone::kMuted}[static_cast<size_t>(finding.severity)];
    const QString page = std::array{"servers", "segments", "queues"}[static_cast<size_t>(finding.topic)];
    QPushButton* button = makeButton("Show " + page);
    button->setMinimumWidth(fontMetrics().height() * 8);
    addLine(tone, toQt(finding.title), sentence(shortened(finding.detail, 400)))->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, page, state = finding.segmentState] {
        if (state) {
            emit commands_.segmentsWanted(toQt(asciiLower(stateName(*state))));
        } else {
            emit commands_.pageWanted(page);
        }
    });
}

}  // namespace henge
