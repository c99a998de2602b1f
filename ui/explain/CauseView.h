#pragma once

#include "core/diagnosis/Cause.h"
#include "ui/widgets/Controls.h"

namespace henge {

class Commands;

/// A cause's evidence and fix, and a button for each of its offers. Whoever shows it adds the title.
class CauseView final : public QWidget {
public:
    explicit CauseView(Commands& commands);

    /// Changes only what differs, so that a selection or a click under way survives.
    void setCause(const Cause& cause);

private:
    void takeOffer(const Offer& offer);

    Commands& commands_;
    QLabel* evidence_ = makeProse();
    QLabel* fixName_ = makeLabel("Fix", "muted");
    QLabel* fix_ = makeProse();
    QLabel* certainty_ = makeParagraph({}, "muted");
    QVBoxLayout* offers_ = makeColumn(6);
    std::vector<Offer> shownOffers_;
};

/// A card with the cause's title and a CauseView. More can be added to `body`.
class CauseCard final : public QFrame {
public:
    /// `remark` goes below the title, unless it is empty.
    CauseCard(Commands& commands, const Cause& cause, Tone tone, const QString& remark = {});
    /// With no cause to show.
    CauseCard(Tone tone, const QString& title, const QString& remark = {});

    QVBoxLayout& body() const { return *body_; }

private:
    QVBoxLayout* body_ = makeColumn(8);
};

/// A card with a sentence for each piece of evidence that could not be read.
QWidget* makeUnknownsCard(const std::vector<std::string>& unknowns);

}  // namespace henge
