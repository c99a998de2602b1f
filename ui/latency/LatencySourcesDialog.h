#pragma once

#include <QDialog>
#include "ui/latency/LatencyHub.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/ListTable.h"
class QPlainTextEdit;

namespace henge {

/// Lists a cluster's sources with their state, and adds and removes them. It deletes itself when it closes.
class LatencySourcesDialog final : public QDialog {
public:
    LatencySourcesDialog(std::shared_ptr<LatencyHub> hub, LatencyFeed feed, QWidget* parent);

protected:
    void timerEvent(QTimerEvent*) override { showStatuses(); }

private:
    LatencyFeed chosenFeed() const;
    QWidget* makeEmitterPart();
    void showFeed();
    void showSettings();
    void showStatuses();
    void browse(bool isForFolder);
    void addTyped();

    std::shared_ptr<LatencyHub> hub_;
    std::vector<LatencySourceStatus> shown_;
    ListTable<LatencySourceStatus>* table_;
    QComboBox* feed_;
    QLineEdit* place_;
    QLineEdit* present_;
    QPlainTextEdit* settings_;
    QWidget* emitterPart_;
    QLabel* hint_ = makeParagraph({}, "muted");
    QPushButton* file_ = makeButton("File…", "file");
    QPushButton* folder_ = makeButton("Folder…", "folder");
    QPushButton* add_ = makeButton("Add", {}, "primary");
    Banner* fault_ = new Banner("sourceFault");
};

}  // namespace henge
