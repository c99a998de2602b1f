#include "ui/events/Scrubber.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QSlider>
#include <QStyle>
#include "core/base/Units.h"
#include "core/operations/history/Replay.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

constexpr int kPauseMillis = 120;

int secondsIn(Millis length) { return static_cast<int>(std::min<Millis>((length + kSecond - 1) / kSecond, INT32_MAX)); }

}  // namespace

Scrubber::Scrubber(Sources& sources) : sources_(sources), slider_(new QSlider(Qt::Horizontal)), field_(new QLineEdit) {
    slider_->setObjectName("scrubber");
    slider_->setAccessibleName("The moment that every page shows");
    slider_->setToolTip("Drag to show every page as it was. The arrow keys move by a second.");
    slider_->installEventFilter(this);
    field_->setObjectName("moment");
    field_->setAccessibleName("Moment");
    field_->setPlaceholderText("Go to a time");
    field_->setToolTip(
        "A time in the zone that the status bar names, such as 14:03:27, or -5m before the end. Then press Enter.");
    field_->setFixedWidth(fontMetrics().horizontalAdvance("0000-00-00 00:00:00 UTC+00:00") + 3 * kGap);

    QHBoxLayout* row = makeRow(kGap);
    row->addWidget(start_);
    row->addWidget(slider_, 1);
    row->addWidget(end_);
    row->addWidget(field_);
    QVBoxLayout* column = makeColumn(4);
    column->setContentsMargins(kGap, 4, kGap, kGap);
    column->addLayout(row);
    column->addWidget(problem_, 0);
    problem_->hide();
    setLayout(column);

    pause_.setSingleShot(true);
    pause_.setInterval(kPauseMillis);
    connect(&pause_, &QTimer::timeout, this, &Scrubber::showSliderMoment);
    connect(slider_, &QSlider::valueChanged, this, [this] {
        field_->setText(shownMoment(sliderMoment()));
        pause_.start();
    });
    connect(field_, &QLineEdit::returnPressed, this, &Scrubber::showTypedMoment);
}

bool Scrubber::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Qt would page towards a click. With the handle already there, the click begins a drag.
    if (event->type() == QEvent::MouseButtonPress && static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton) {
        const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, slider_);
        const int position = static_cast<QMouseEvent*>(event)->pos().x() - handle / 2;
        slider_->setValue(QStyle::sliderValueFromPosition(0, slider_->maximum(), position, slider_->width() - handle));
    }
    return false;
}

Millis Scrubber::sliderMoment() const { return std::min(span_.start + slider_->value() * kSecond, span_.end); }

void Scrubber::showSliderMoment() {
    problem_->hide();
    if (slider_->value() == slider_->maximum() && !sources_.isRecordingShown()) return sources_.showPresent();
    sources_.showMoment(sliderMoment());
}

void Scrubber::showTypedMoment() {
    problem_->hide();
    field_->setModified(false);
    if (field_->text().trimmed().isEmpty()) return sources_.showPresent();
    typedJob_.start(
        [history = sources_.historyFile(), text = field_->text().toStdString()](const std::stop_token&) {
            return history().and_then([&](const Path& file) { return parseMoment(file, text, shownZone()); });
        },
        [this](const Result<Millis>& moment) {
            if (moment) sources_.showMoment(*moment);
            const bool isOutside = moment && (*moment < span_.start - kSecond || *moment > span_.end + kSecond);
            problem_->setText(moment ? "The history does not reach that time, so this is its nearest moment."
                                     : sentence(moment.error().message));
            problem_->setVisible(!moment || isOutside);
            field_->setModified(!moment);
        });
}

void Scrubber::setSpan(const Interval& span) {
    if (slider_->isSliderDown() || pause_.isActive() || sources_.isSeeking() || typedJob_.isRunning()) return;
    span_ = span;
    followSources();
}

void Scrubber::followSources() {
    const QSignalBlocker blocker(slider_);
    slider_->setRange(0, std::max(secondsIn(span_.end - span_.start), 1));
    slider_->setPageStep(std::max(1, slider_->maximum() / 20));
    slider_->setValue(sources_.isPast() ? secondsIn(sources_.clock() - span_.start) : slider_->maximum());
    const Millis start = shownZone().toLocal(span_.start);
    const bool isOneDay = start / kDay == shownZone().toLocal(span_.end) / kDay;
    start_->setText(isOneDay ? clockText(span_.start) : toQt(formatBriefTime(start - start % kMinute)));
    end_->setText(sources_.isRecordingShown() ? clockText(span_.end) : "Now");
    const QString shown = sources_.isPast() ? shownMoment(sources_.clock()) : QString();
    if (!field_->isModified() && field_->text() != shown) field_->setText(shown);
}

}  // namespace henge
