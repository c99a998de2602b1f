#pragma once

#include <QFrame>

#include "ui/base/Page.h"
#include "ui/base/Subject.h"
#include "ui/models/Cell.h"

class QMenu;

namespace henge {

class ElidedLabel;

/// All that is known of one segment or server. It is hidden while it has none.
class DetailsPanel final : public QFrame {
public:
    explicit DetailsPanel(const PageContext& context);

    void showSubject(const Subject& subject);
    void poll();

    /// One line of the panel.
    struct Fact {
        enum class Kind : uint8_t { kTitle, kState, kNote, kHeading, kPair, kServerLink };

        Kind kind;
        QString text;
        QString value;
        Tone tone = Tone::kPlain;

        bool operator==(const Fact&) const = default;
    };

private:
    void refresh();
    void addFact(const Fact& fact);
    void addActions();
    void fillChanges();

    PageContext context_;
    QLabel* kind_;
    QVBoxLayout* lines_;
    QMenu* changes_;
    Subject subject_;
    std::vector<Fact> shown_;
    uint64_t revision_ = 0;
};

}  // namespace henge
