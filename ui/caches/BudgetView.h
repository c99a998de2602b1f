#pragma once

#include <QVariantMap>
#include "ui/base/Page.h"
#include "ui/caches/BudgetTables.h"
#include "ui/widgets/Card.h"

namespace henge {

/// Each Historical's disk and memory, and what the selected one holds.
class BudgetView final : public QWidget {
public:
    explicit BudgetView(const PageContext& context);

    void refresh();
    void forget();

private:
    void askIfDue(const ClusterSnapshot& snapshot);
    BudgetLine lineOf(const ServerState& server) const;
    void showSelection();
    QString ramKeyOf(Name tier) const;
    void takeTypedRam();

    Sources& sources_;
    ListTable<BudgetLine>* servers_ = makeBudgetTable();
    ListTable<HoldingLine>* holdings_ = makeHoldingTable();
    Card* serverCard_ = new Card("Disk and memory", servers_);
    Card* holdingCard_ = new Card("By datasource", holdings_);
    QLabel* budget_ = makeParagraph();
    QLabel* ramLabel_ = makeLabel({}, "muted");
    QLineEdit* ram_;
    /// The selected server, or else the first.
    Name shown_;
    Name shownTier_;
    /// Bytes, by cluster and tier.
    QVariantMap typedRam_;
    JvmSurvey survey_;
    std::optional<Stopwatch> sinceStep_;
    Job job_;
};

}  // namespace henge
