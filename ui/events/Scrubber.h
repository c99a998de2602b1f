#pragma once

#include <QTimer>
#include <QWidget>
#include "core/base/Time.h"
#include "ui/base/Job.h"
#include "ui/widgets/Controls.h"
class QSlider;

namespace henge {

class Sources;

/// Chooses the moment that every page shows: by a slider over the history, or by a typed time.
class Scrubber final : public QWidget {
public:
    explicit Scrubber(Sources& sources);

    /// From the history's first moment to its last.
    void setSpan(const Interval& span);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Millis sliderMoment() const;
    void showSliderMoment();
    void showTypedMoment();
    void followSources();

    Sources& sources_;
    Interval span_;
    QSlider* slider_;
    QLineEdit* field_;
    QLabel* start_ = makeLabel({}, "muted");
    QLabel* end_ = makeLabel({}, "muted");
    QLabel* problem_ = makeParagraph({}, "muted");
    /// So that a drag does not open every moment on its way.
    QTimer pause_;
    Job typedJob_;
};

}  // namespace henge
