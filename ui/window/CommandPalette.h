#pragma once

#include <QDialog>
#include "ui/base/Page.h"
class QLineEdit;
class QListWidget;

namespace henge {

/// Goes to a page, server, datasource or pasted segment id, or runs a command, by a few typed letters.
class CommandPalette final : public QDialog {
public:
    /// It deletes itself when it closes.
    CommandPalette(const PageContext& context, std::vector<Page*> pages, QWidget* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        QString text;
        QString kind;
        QString iconName;
        std::function<void()> run;
    };

    std::vector<Entry> segmentEntries(const QString& typed) const;
    std::vector<Entry> namedEntries() const;
    void refill();
    void runCurrent();

    PageContext context_;
    std::vector<Page*> pages_;
    QLineEdit* field_;
    QListWidget* list_;
    std::vector<Entry> shown_;
};

}  // namespace henge
