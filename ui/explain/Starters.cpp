#include "ui/explain/Starters.h"

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

Starters::Starters(const PageContext& context) : context_(context) {
    QVBoxLayout* body = makeColumn(8);
    body->setContentsMargins(16, 14, 16, 14);
    body->addWidget(makeParagraph("Why is this data not where it should be?", "subtitle"));
    body->addWidget(makeParagraph(
        "Henge follows a segment from its publication, through the rules, the Coordinator, the servers and their "
        "queues, to the Brokers, and shows where the chain breaks. Right-click a segment in any table to come here.",
        "muted"));
    body->addWidget(makeDivider());
    body->addWidget(heading_);
    body->addLayout(lines_);
    auto* card = new QFrame;
    card->setObjectName("card");
    card->setLayout(body);
    QVBoxLayout* column = makeColumn();
    column->addWidget(card);
    column->addStretch(1);
    setLayout(column);
    refresh();
}

void Starters::poll() { doctor_.poll(context_.sources.connection()); }

void Starters::forget() {
    doctor_.forget();
    refresh();
}

void Starters::refresh() {
    constexpr size_t kMaxStarters = 8;
    const auto& checkup = doctor_.latest();
    std::vector<Starter> starters;
    QString heading = "Looking for segments in trouble…";
    if (checkup && *checkup) {
        for (const Finding& finding : (*checkup)->findings) {
            if (finding.examples.empty() || finding.severity == Finding::Severity::kNote) continue;
            const SegmentId& example = finding.examples.front();
            starters.push_back({toQt(finding.title), segmentCell(example).text, toneOf(finding.severity), example});
        }
    }
    if (!starters.empty()) {
        heading = "Start with a segment that the doctor complains about";
    } else if (checkup && (!*checkup || (*checkup)->isSettled)) {
        const auto snapshot = context_.sources.snapshot();
        for (const DataSourceSummary& each : snapshot->dataSources)
            starters.push_back({toQt(each.name.str()), spanText(each.span), Tone::kMuted, each.name});
        heading = starters.empty() ? "No segments are known yet." : "Look for gaps in a datasource";
    }
    heading_->setText(heading);
    starters.resize(std::min(starters.size(), kMaxStarters));
    if (starters == shown_) return;
    shown_ = std::move(starters);
    clearLayout(*lines_);
    for (const Starter& starter : shown_) addStarter(starter);
}

void Starters::addStarter(const Starter& starter) {
    const auto* segment = std::get_if<SegmentId>(&starter.subject);
    QVBoxLayout* words = makeColumn(0);
    for (const auto& [text, kind] : {std::pair{starter.title, ""}, {starter.remark, "muted"}}) {
        auto* label = new ElidedLabel(kind);
        label->setText(text);
        words->addWidget(label);
    }
    QPushButton* button = makeButton(segment ? "Explain this one" : "Check it", {}, "chip");
    connect(button, &QPushButton::clicked, this, [this, subject = starter.subject] {
        if (const auto* id = std::get_if<SegmentId>(&subject)) {
            emit context_.commands.explanationWanted(*id, false);
        } else {
            emit dataSourceChosen(std::get<Name>(subject));
        }
    });
    QHBoxLayout* row = makeRow(10);
    row->addWidget(new IconView(20, segment ? toneIcon(starter.tone) : themedIcon("segments")));
    row->addLayout(words, 1);
    row->addWidget(button);
    lines_->addLayout(row);
}

}  // namespace henge
