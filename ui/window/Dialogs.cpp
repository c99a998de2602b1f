#include "ui/window/Dialogs.h"

#include <QFileDialog>

#include "ui/base/Commands.h"

namespace henge {

namespace {

QFileDialog* makeFileDialog(Commands& commands, const QString& title, QWidget* parent) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::filesSelected, &commands, [&commands](const QStringList& names) {
        LoadSegments load;
        for (const QString& name : names) load.files.push_back(name.toStdString());
        emit commands.actionWanted(load);
    });
    return dialog;
}

}  // namespace

void askForFiles(Commands& commands, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(commands, "Load segment files", parent);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({"Segments and descriptors (*.zip *.json)", "All files (*)"});
    dialog->open();
}

void askForFolder(Commands& commands, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(commands, "Load all segments in a folder", parent);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

}  // namespace henge
