#include "ui/events/RecordingDialogs.h"

#include <QDateTime>
#include <QFileDialog>
#include "ui/base/Sources.h"

namespace henge {

namespace {

QFileDialog* makeRecordingDialog(QWidget* parent, const QString& title, const std::function<void(const Path&)>& then) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters({"Recordings (*.henge)", "All files (*)"});
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [then](const QString& name) { then(name.toStdString()); });
    return dialog;
}

}  // namespace

void askForRecording(Sources& sources, QWidget* parent) {
    QFileDialog* dialog =
        makeRecordingDialog(parent, "Open a recording", [&sources](const Path& file) { sources.openRecording(file); });
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askWhereToSaveRecording(QWidget* parent, const std::function<void(const Path&)>& then) {
    QFileDialog* dialog = makeRecordingDialog(parent, "Save the history as a recording", then);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("henge");
    dialog->selectFile(QDateTime::currentDateTimeUtc().toString("yyyy-MM-dd-HHmm") + "-UTC.henge");
    dialog->open();
}

}  // namespace henge
