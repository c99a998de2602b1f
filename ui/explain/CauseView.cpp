#include "ui/explain/CauseView.h"

#include <QGridLayout>
#include <array>

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/widgets/FlowLayout.h"

namespace henge {

namespace {

/// A server can send a whole page as its error.
constexpr size_t kMaxTextBytes = 2000;

QString certaintyText(const Cause& cause) {
    constexpr std::array kMeanings{"the servers state it", "worked out from what the servers state",
                                   "it fits, but so would other causes"};
    return QString("%1  ·  %2: %3")
        .arg(toQt(slugOf(cause.kind)), toQt(certaintyName(cause.certainty)),
             kMeanings[static_cast<size_t>(cause.certainty)]);
}

}  // namespace

CauseView::CauseView(Commands& commands) : commands_(commands) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(kGap);
    grid->setVerticalSpacing(6);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeLabel("Cause", "muted"), 0, 0, Qt::AlignTop);
    grid->addWidget(certainty_, 0, 1);
    grid->addWidget(makeLabel("Evidence", "muted"), 1, 0, Qt::AlignTop);
    grid->addWidget(evidence_, 1, 1);
    grid->addWidget(fixName_, 2, 0, Qt::AlignTop);
    grid->addWidget(fix_, 2, 1);
    grid->addLayout(offers_, 3, 1);
    certainty_->setTextInteractionFlags(Qt::TextSelectableByMouse);
}

void CauseView::setCause(const Cause& cause) {
    certainty_->setText(certaintyText(cause));
    evidence_->setText(breakable(toQt(shortened(cause.evidence, kMaxTextBytes))));
    fix_->setText(breakable(toQt(shortened(cause.fix, kMaxTextBytes))));
    for (QLabel* label : {fixName_, fix_}) label->setVisible(!cause.fix.empty());
    if (shownOffers_ == cause.offers) return;
    shownOffers_ = cause.offers;
    clearLayout(*offers_);
    if (cause.offers.empty()) return;

    auto* buttons = new FlowLayout;
    offers_->addLayout(buttons);
    bool hasProbe = false;
    for (const Offer& offer : cause.offers) {
        const auto* explanation = std::get_if<ExplainSegment>(&offer.what);
        const bool isProbe = explanation && explanation->isProbe;
        hasProbe = hasProbe || isProbe;
        const bool asksFirst = isProbe || std::holds_alternative<Action>(offer.what);
        QPushButton* button = makeButton(plainCaption(toQt(offer.label)) + (asksFirst ? "…" : ""));
        connect(button, &QPushButton::clicked, this, [this, offer] { takeOffer(offer); });
        buttons->addWidget(button);
    }
    if (hasProbe) offers_->addWidget(makeParagraph("A probe sends a real load order. Henge asks first.", "muted"));
}

void CauseView::takeOffer(const Offer& offer) {
    if (const auto* action = std::get_if<Action>(&offer.what)) {
        emit commands_.actionWanted(*action);
    } else if (const auto* rules = std::get_if<EditRules>(&offer.what)) {
        emit commands_.rulesWanted(rules->dataSource);
    } else {
        const auto& explanation = std::get<ExplainSegment>(offer.what);
        emit commands_.explanationWanted(explanation.segment, explanation.isProbe);
    }
}

CauseCard::CauseCard(Tone tone, const QString& title, const QString& remark) {
    setObjectName("card");
    QHBoxLayout* row = makeRow(10);
    row->setContentsMargins(14, 12, 14, 12);
    row->addWidget(new IconView(20, toneIcon(tone)), 0, Qt::AlignTop);
    row->addLayout(body_, 1);
    setLayout(row);
    QVBoxLayout* heading = makeColumn(2);
    heading->addWidget(makeParagraph(breakable(title), "heading"));
    if (!remark.isEmpty()) heading->addWidget(makeProse(remark, "muted"));
    body_->addLayout(heading);
}

CauseCard::CauseCard(Commands& commands, const Cause& cause, Tone tone, const QString& remark)
    : CauseCard(tone, toQt(titleOf(cause)), remark) {
    auto* view = new CauseView(commands);
    view->setCause(cause);
    body_->addWidget(view);
}

QWidget* makeUnknownsCard(const std::vector<std::string>& unknowns) {
    constexpr size_t kMaxShown = 8;
    auto* card = new CauseCard(Tone::kMuted, "What could not be checked");
    for (size_t index = 0; index < std::min(unknowns.size(), kMaxShown); ++index)
        card->body().addWidget(makeProse(sentence(shortened(unknowns[index], kMaxTextBytes)), "muted"));
    if (unknowns.size() > kMaxShown) {
        const QString more = toQt(formatCount(static_cast<int64_t>(unknowns.size() - kMaxShown)));
        card->body().addWidget(makeParagraph("And " + more + " more. “Copy as text” has them all.", "muted"));
    }

    return card;
}

}  // namespace henge
