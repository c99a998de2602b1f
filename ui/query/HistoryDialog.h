#pragma once

#include <QDialog>
#include <functional>
#include "core/operations/workbench/QueryHistory.h"
#include "ui/widgets/ListTable.h"
class QLineEdit;
class QPushButton;

namespace henge {

class CodeEditor;

/// The queries that were run, to search and to open again. It deletes itself when it closes.
class HistoryDialog final : public QDialog {
public:
    HistoryDialog(const QueryHistory& history, std::function<void(const QString&)> reopen, QWidget* parent);

private:
    void take(const Result<std::vector<PastQuery>>& queries);
    void refill();
    void showSelected();
    void openSelected();

    std::function<void(const QString&)> reopen_;
    QLineEdit* filter_;
    ListTable<PastQuery>* table_;
    CodeEditor* preview_;
    QPushButton* open_;
    QPushButton* forget_;
    std::vector<PastQuery> queries_;
    Job job_;
};

}  // namespace henge
