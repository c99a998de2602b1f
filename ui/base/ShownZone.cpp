#include "ui/base/ShownZone.h"

#include <QApplication>
#include <QWidget>
#include <atomic>
#include "core/operations/history/Replay.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

std::atomic<bool> isLocalShown = false;

}  // namespace

bool showsLocalTime() { return isLocalShown; }

void setShowsLocalTime(bool isLocal) {
    if (isLocalShown.exchange(isLocal) == isLocal) return;
    for (QWidget* widget : QApplication::allWidgets())
        QApplication::postEvent(widget, new QEvent(QEvent::LocaleChange));
}

const TimeZone& shownZone() {
    static const TimeZone utc;
    static const TimeZone local = TimeZone::local();
    return isLocalShown ? local : utc;
}

QString shownZoneName() { return isLocalShown ? "local" : "UTC"; }

QString shownMoment(Millis time) { return toQt(momentText(time, shownZone())); }

}  // namespace henge
