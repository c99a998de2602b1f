#pragma once

#include <QTimer>

#include "core/operations/Connection.h"
#include "ui/base/Job.h"
#include "ui/base/Page.h"

class QComboBox;
class QPushButton;

namespace henge {

class Banner;
class QueryEditor;
class QueryHistory;
class ResultView;

class QueryPage final : public Page {
public:
    explicit QueryPage(const PageContext& context);

    void catchUp() override { run(); }

private:
    struct Request {
        std::string text;
        QueryTarget target;
    };

    /// Runs what the editor holds. False if there is nothing to ask.
    bool run();
    void runAndRemember();
    QueryHistory history() const;
    bool isEveryReplicaChosen() const;
    void compare(const std::string& text);
    void showFailure(const std::string& text, const Error& error);
    QWidget* makeStarterRow();
    void layOut();
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void refreshDataSources(const ClusterSnapshot& snapshot);
    void refreshTargets();
    void refreshButtons();
    /// Unless `isAskedFor`, it leaves alone a query that the user has written.
    void writeStarter(std::string_view type, bool isAskedFor);
    void reopen(const QString& text, Name server);
    void send(const Request& request);
    void cancel();
    void showInvitation();

    QComboBox* dataSource_;
    QComboBox* target_;
    QPushButton* run_;
    QPushButton* cancel_;
    QPushButton* sqlStarter_ = nullptr;
    QueryEditor* editor_;
    Banner* fault_;
    ResultView* result_;
    QTimer repeatTimer_;
    std::vector<Name> dataSources_;
    std::vector<QueryTarget> targets_;
    std::string_view starterType_;
    QString starterText_;
    Interval starterSpan_;
    std::optional<Request> lastAnswered_;
    Job starterJob_;
    Job queryJob_;
    Job historyJob_;
};

}  // namespace henge
