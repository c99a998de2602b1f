#pragma once

#include <QTimer>
#include "ui/base/Page.h"
#include "ui/base/Watch.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/zookeeper/ZnodeCard.h"
#include "ui/zookeeper/ZnodeTree.h"
class QLineEdit;

namespace henge {

class ZooKeeperBrowser;

class ZooKeeperPage final : public Page {
public:
    explicit ZooKeeperPage(const PageContext& context);
    ~ZooKeeperPage() override { closeSession(); }

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void hideEvent(QHideEvent* event) override;
    Notice absenceNotice() const;
    /// False if the source has no ZooKeeper.
    bool openSession();
    void closeSession();
    void lookIfDue();
    void take(Result<ZnodeView> view);
    void showView();
    void showWarning(const BufferLimit& limit);

    ZnodeTree* tree_ = new ZnodeTree;
    Card* treeCard_ = new Card("Nodes", tree_);
    ZnodeCard* node_;
    QLineEdit* filter_;
    Banner* warning_ = new Banner("znodeWarning");
    QPushButton* showLargest_ = makeButton("Show it");
    QTimer timer_;
    Watch<BufferLimit> limit_;
    /// Null while the page is hidden.
    std::shared_ptr<ZooKeeperBrowser> browser_;
    std::optional<ZnodeView> view_;
    /// Why the last look failed, if it did.
    std::string problem_;
    std::string largestPath_;
    /// What the last look was for; nothing makes the next one due.
    std::optional<ZnodeInterest> lookedFor_;
    Stopwatch sinceLook_;
    Millis readAt_ = 0;
    Job job_;
};

}  // namespace henge
