#include "ui/explain/Headline.h"

#include "ui/base/Wording.h"

namespace henge {

Headline::Headline(std::optional<bool> isHealthy, const QString& answer, const QString& subject) {
    setObjectName("card");
    QVBoxLayout* words = makeColumn(2);
    words->addWidget(makeParagraph(breakable(answer), "subtitle"));
    words->addWidget(makeProse(subject, "muted"));
    heading_->addWidget(new IconView(28, toneIcon(healthTone(isHealthy))));
    heading_->addLayout(words, 1);
    body_->setContentsMargins(14, 12, 14, 12);
    body_->addLayout(heading_);
    setLayout(body_);
}

Tone healthTone(std::optional<bool> isHealthy) {
    if (!isHealthy) return Tone::kWarning;
    return *isHealthy ? Tone::kGood : Tone::kBad;
}

}  // namespace henge
