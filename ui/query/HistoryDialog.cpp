#include "ui/query/HistoryDialog.h"

#include <QLineEdit>
#include <QMenu>
#include "core/base/Text.h"
#include "core/operations/workbench/TypedQuery.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/query/CodeEditor.h"
#include "ui/widgets/Card.h"

namespace henge {

namespace {

ListTable<PastQuery>* makeHistoryTable() {
    using enum TableColumn::Kind;
    return new ListTable<PastQuery>(
        "queryHistoryTable", {.columns = {{"Last run", kClock,
                                           [](const PastQuery& query) {
                                               return Cell{.text = shownMoment(query.time).left(16),
                                                           .number = query.time};
                                           }},
                                          {"On", kText, [](const PastQuery& query) { return textCell(query.source); }},
                                          {"Query", kWideProse,
                                           [](const PastQuery& query) {
                                               return Cell{.text = toQt(shortened(query.text, 600)).simplified()};
                                           }}},
                              .keyOf = [](const PastQuery& query) { return query.text; },
                              .isLastFirst = true});
}

}  // namespace

HistoryDialog::HistoryDialog(const QueryHistory& history, std::function<void(const QString&)> reopen, QWidget* parent)
    : QDialog(parent),
      reopen_(std::move(reopen)),
      filter_(makeFilterField(this, "Filter by any words of a query")),
      table_(makeHistoryTable()),
      preview_(new CodeEditor("pastQuery")),
      open_(makeButton("Open", {}, "primary")),
      forget_(nullptr) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Query history");
    preview_->setReadOnly(true);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    auto* confirmation = new QMenu(this);
    confirmation->addAction(themedIcon("drop"), "Forget every query, for good", this, [this, history] {
        job_.start([history](const std::stop_token&) { return history.clear(); },
                   [this](const auto& queries) { take(queries); });
    });
    forget_ = makeMenuButton("Forget", {}, confirmation);
    QPushButton* cancel = makeButton("Close");
    QHBoxLayout* buttons = makeRow();
    buttons->addWidget(forget_);
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(open_);
    QVBoxLayout* column = makeColumn();
    column->setContentsMargins(16, 16, 16, 16);
    column->addWidget(filter_);
    column->addWidget(new Card({}, table_), 3);
    column->addWidget(new Card({}, preview_), 2);
    column->addLayout(buttons);
    setLayout(column);
    resize(fontMetrics().height() * 48, fontMetrics().height() * 33);
    open_->setDefault(true);
    showSelected();

    connect(filter_, &QLineEdit::textChanged, this, &HistoryDialog::refill);
    connect(table_, &DataTable::selectionRenewed, this, &HistoryDialog::showSelected);
    connect(table_, &DataTable::doubleClicked, this, &HistoryDialog::openSelected);
    connect(open_, &QPushButton::clicked, this, &HistoryDialog::openSelected);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    job_.start([history](const std::stop_token&) { return history.list(); },
               [this](const auto& queries) { take(queries); });
}

void HistoryDialog::take(const Result<std::vector<PastQuery>>& queries) {
    queries_ = queries.value_or(std::vector<PastQuery>());
    table_->setPlaceholder(!queries           ? sentence(queries.error().message)
                           : queries->empty() ? "Each query that you run will be listed here."
                                              : "No query has every word of the filter.");
    forget_->setEnabled(!queries || !queries->empty());
    refill();
}

void HistoryDialog::refill() {
    const QStringList words = filter_->text().split(' ', Qt::SkipEmptyParts);
    std::vector<PastQuery> matches = queries_;
    std::erase_if(matches, [&](const PastQuery& query) {
        const QString text = toQt(query.text + ' ' + query.source);
        return !std::ranges::all_of(words,
                                    [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    });
    table_->setItems(std::move(matches));
    table_->selectRow(0);
}

void HistoryDialog::showSelected() {
    const PastQuery* query = table_->selectedItem();
    open_->setEnabled(query != nullptr);
    preview_->setSql(query && looksLikeSql(query->text));
    preview_->setPlainText(query ? toQt(query->text) : QString());
}

void HistoryDialog::openSelected() {
    const PastQuery* query = table_->selectedItem();
    if (!query) return;
    accept();
    reopen_(toQt(query->text));
}

}  // namespace henge
