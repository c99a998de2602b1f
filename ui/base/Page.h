#pragma once

#include <QWidget>

#include "core/model/ClusterSnapshot.h"
#include "ui/widgets/EmptyState.h"

class QHBoxLayout;
class QLabel;
class QStackedLayout;

namespace henge {

class Commands;
class Sources;

struct PageContext {
    Sources& sources;
    Commands& commands;
};

/// A title and tools above either the content or the reason why there is none.
class Page : public QWidget {
public:
    /// `name` is the word for --page. `subject` says what the page shows, to finish "… will show here".
    Page(const PageContext& context, const QString& name, const QString& title, QString subject);

    /// Refreshes if the source has changed, and each second for the ages and charts. Only the visible page is polled.
    void poll();
    void takeFocus();

    /// Starts at once whatever work the page would do later or on request, so that a screenshot can wait for it.
    virtual void catchUp() {}

protected:
    /// Called only once the source has listed its servers. It must end in `showContent` or `showNotice`.
    virtual void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) = 0;

    /// Another source is on show. Tables have been emptied.
    virtual void forgetSource() {}

    /// At the next poll.
    void refreshSoon() { revisions_ = {}; }
    /// Gets the keyboard when the page is shown.
    void setMainWidget(QWidget* widget) { mainWidget_ = widget; }

    void showContent();
    void showNotice(const Notice& notice);
    void showEvent(QShowEvent* event) override;

    /// With the ways to get data into the embedded node. While it is joined, those replace `text` too.
    Notice emptyNodeNotice(const QString& title, const QString& text) const;

    Sources& sources() const { return context_.sources; }
    Commands& commands() const { return context_.commands; }
    QVBoxLayout& content() const { return *content_; }
    QHBoxLayout& tools() const { return *tools_; }

private:
    std::pair<uint64_t, uint64_t> latestRevisions() const;
    void refreshNow();
    Notice connectionNotice(const Freshness& serverList) const;

    PageContext context_;
    QString subject_;
    QVBoxLayout* content_;
    QHBoxLayout* tools_;
    QWidget* toolBar_;
    QWidget* mainWidget_ = nullptr;
    QStackedLayout* stack_;
    EmptyState* emptyState_;
    std::pair<uint64_t, uint64_t> revisions_;
    Stopwatch sinceRefresh_;
};

}  // namespace henge
