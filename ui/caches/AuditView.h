#pragma once

#include <QTimer>
#include "core/operations/audit/CacheAudit.h"
#include "ui/base/Page.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"
class QProgressBar;

namespace henge {

/// Audits a segment cache on this machine, and lists what is wrong.
class AuditView final : public QWidget {
public:
    explicit AuditView(const PageContext& context);

    /// Offers the embedded node's cache, until the user names another.
    void refresh();
    void forget();

private:
    void chooseFolder();
    void start();
    void finish(Result<CacheAudit> audit);
    void setRunning(bool isRunning);
    void showProgress();
    void showSelection();

    Sources& sources_;
    QLineEdit* folders_;
    QPushButton* choose_ = makeButton("Choose…", "folder");
    QPushButton* start_ = makeButton("Check the cache", {}, "primary");
    QPushButton* cancel_ = makeButton("Cancel", "stop");
    QProgressBar* bar_;
    Banner* outcome_ = new Banner("auditOutcome");
    ListTable<AuditFinding>* findings_;
    QLabel* advice_ = makeProse();
    QTimer timer_;
    std::shared_ptr<AuditProgress> progress_;
    Job job_;
};

}  // namespace henge
