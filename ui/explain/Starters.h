#pragma once

#include "ui/base/Page.h"
#include "ui/overview/Checkup.h"
#include "ui/widgets/Controls.h"

namespace henge {

/// What the Explain page shows before it has been asked anything: the segments that the doctor complains about.
class Starters final : public QWidget {
    Q_OBJECT

public:
    explicit Starters(const PageContext& context);

    void poll();
    void hurry() { doctor_.hurry(); }
    void forget();

signals:
    void dataSourceChosen(henge::Name dataSource);

private:
    /// A segment to explain, or else a datasource.
    struct Starter {
        QString title;
        QString remark;
        Tone tone = Tone::kMuted;
        std::variant<SegmentId, Name> subject;

        bool operator==(const Starter&) const = default;
    };

    void refresh();
    void addStarter(const Starter& starter);

    PageContext context_;
    QLabel* heading_ = makeParagraph({}, "strong");
    QVBoxLayout* lines_ = makeColumn(8);
    std::vector<Starter> shown_;
    Watch<Checkup> doctor_{takeCheckup, [this] { refresh(); }};
};

}  // namespace henge
