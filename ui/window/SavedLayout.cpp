#include "ui/window/SavedLayout.h"

#include <QComboBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMainWindow>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataTable.h"

namespace henge {

QByteArray layoutOf(const QMainWindow& window) {
    QJsonObject parts;
    const QWidget& pages = *window.centralWidget();
    for (const QSplitter* splitter : pages.findChildren<QSplitter*>())
        parts[splitter->objectName()] = QString(splitter->saveState().toBase64());
    for (const DataTable* table : pages.findChildren<DataTable*>()) parts[table->objectName()] = table->chosenLayout();
    for (const QComboBox* picker : pages.findChildren<QComboBox*>()) {
        if (picker->property(kIsPartOfLayout).toBool()) parts[picker->objectName()] = picker->currentText();
    }
    return QJsonDocument(parts).toJson(QJsonDocument::Compact);
}

void applyLayout(QMainWindow& window, const QByteArray& layout) {
    const QJsonObject parts = QJsonDocument::fromJson(layout).object();
    const QWidget& pages = *window.centralWidget();
    for (QSplitter* splitter : pages.findChildren<QSplitter*>())
        splitter->restoreState(QByteArray::fromBase64(parts[splitter->objectName()].toString().toLatin1()));
    for (DataTable* table : pages.findChildren<DataTable*>())
        table->setChosenLayout(parts[table->objectName()].toObject());
    for (QComboBox* picker : pages.findChildren<QComboBox*>()) {
        if (picker->property(kIsPartOfLayout).toBool()) picker->setCurrentText(parts[picker->objectName()].toString());
    }
}

void restoreLayout(QMainWindow& window) {
    const QSettings settings;
    window.resize(window.size().boundedTo(window.screen()->availableSize() * 0.95));
    window.restoreGeometry(settings.value("geometry").toByteArray());
    if (settings.contains("layout")) applyLayout(window, settings.value("layout").toByteArray());
}

void saveLayout(const QMainWindow& window) {
    QSettings settings;
    settings.setValue("geometry", window.saveGeometry());
    settings.setValue("layout", layoutOf(window));
}

}  // namespace henge
