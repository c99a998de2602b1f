#pragma once

#include <QWidget>

#include "ui/base/Job.h"
#include "ui/query/ShownAnswer.h"

class QComboBox;
class QButtonGroup;
class QStackedLayout;

namespace henge {

class Card;
class Chart;
class Commands;
class ElidedLabel;
class ReplicaView;
struct ReplicaComparison;
class EmptyState;
class CodeEditor;
struct Notice;

/// A chart above the same answer as a table, as JSON or by its timing; or how the replicas compare.
class ResultView final : public QWidget {
    Q_OBJECT

public:
    explicit ResultView(Commands& commands);

    void showAnswer(ShownAnswer answer);
    void showComparison(ReplicaComparison comparison);
    void showNotice(const Notice& notice);
    bool hasAnswer() const { return answer_.table != nullptr; }

    void exportTo(const QString& path, bool isCsv);

signals:
    void exportFailed(const QString& problem);

private:
    void askForExport(const QString& suffix);
    void refreshChart();
    void refreshRaw();

    QStackedLayout* stack_;
    EmptyState* emptyState_;
    Chart* chart_;
    Card* chartCard_;
    QComboBox* measure_;
    DataTable* table_;
    CodeEditor* raw_;
    Card* rowsCard_;
    ElidedLabel* reads_;
    ListTable<TimingLine>* timing_;
    ReplicaView* replicas_;
    QButtonGroup* tabs_;
    ShownAnswer answer_;
    Job chartJob_;
    Job exportJob_;
};

}  // namespace henge
