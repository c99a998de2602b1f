#include "ui/caches/AuditView.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QProgressBar>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/caches/AuditTable.h"

namespace henge {

namespace {

constexpr const char* kIntroduction =
    "An audit checks the files of a segment cache on this machine, Henge's or Druid's, against its info_dir and "
    "against "
    "the metadata of the cluster on show. It changes nothing, so the cache's server may be running.";
constexpr size_t kMaxUnknownsShown = 3;

std::vector<Path> typedFolders(const QString& text) {
    std::vector<Path> folders;
    for (const QString& part : text.split(';')) {
        const QString name = part.trimmed();
        if (!name.isEmpty())
            folders.emplace_back((name.startsWith("~/") ? QDir::homePath() + name.mid(1) : name).toStdString());
    }
    return folders;
}

}  // namespace

AuditView::AuditView(const PageContext& context)
    : sources_(context.sources), folders_(new QLineEdit), bar_(new QProgressBar), findings_(makeAuditTable()) {
    folders_->setAccessibleName("Cache folders");
    folders_->setPlaceholderText("A segment cache's folder; several locations with ; between");
    bar_->setTextVisible(false);
    bar_->setFixedWidth(fontMetrics().height() * 8);
    outcome_->addTool(bar_);
    QHBoxLayout* row = makeRow();
    row->addWidget(folders_, 1);
    for (QPushButton* button : {choose_, start_, cancel_}) row->addWidget(button);
    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->addLayout(row);
    column->addWidget(outcome_);
    column->addWidget(new Card({}, findings_), 1);
    column->addWidget(advice_);
    setFocusProxy(folders_);
    forget();

    timer_.setInterval(100);
    connect(&timer_, &QTimer::timeout, this, &AuditView::showProgress);
    connect(choose_, &QPushButton::clicked, this, &AuditView::chooseFolder);
    connect(start_, &QPushButton::clicked, this, &AuditView::start);
    connect(folders_, &QLineEdit::returnPressed, this, &AuditView::start);
    connect(cancel_, &QPushButton::clicked, this, [this] {
        forget();
        outcome_->showMessage(Tone::kMuted, "The audit was cancelled.");
    });
    connect(findings_, &DataTable::subjectChosen, &context.commands, &Commands::detailsWanted);
    connect(findings_, &DataTable::selectionRenewed, this, &AuditView::showSelection);
}

void AuditView::refresh() {
    if (folders_->isModified() || job_.isRunning()) return;
    const auto node = sources_.isJoined() ? sources_.node() : sources_.embedded();
    if (const QString own = node ? toQt(node->cacheFolder().string()) : ""; own != folders_->text())
        folders_->setText(own);
}

void AuditView::forget() {
    job_.cancel();
    setRunning(false);
    outcome_->hide();
    findings_->rows().clear();
    findings_->setPlaceholder(kIntroduction);
    showSelection();
}

void AuditView::chooseFolder() {
    auto* dialog = new QFileDialog(this, "Audit a segment cache");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOptions(QFileDialog::ShowDirsOnly | QFileDialog::ReadOnly);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        folders_->setText(folder);
        folders_->setModified(true);
        start();
    });
    dialog->open();
}

void AuditView::start() {
    forget();
    // A joined node's cache holds the cluster's segments, whichever of the two is on show.
    const AuditRequest request{.locations = typedFolders(folders_->text()),
                               .cluster = sources_.isJoined() ? sources_.cluster()->snapshot() : sources_.snapshot()};
    progress_ = std::make_shared<AuditProgress>();
    job_.start(
        [request, progress = progress_](const std::stop_token& stop) { return auditCache(request, *progress, stop); },
        [this](Result<CacheAudit> audit) { finish(std::move(audit)); });
    setRunning(true);
    showProgress();
}

void AuditView::finish(Result<CacheAudit> audit) {
    setRunning(false);
    if (!audit) return outcome_->showMessage(Tone::kBad, breakable(sentence(printable(audit.error().message)), 60));
    std::string text = audit->summary();
    for (size_t i = 0; i < std::min(audit->unknowns.size(), kMaxUnknownsShown); ++i)
        text += " " + printable(audit->unknowns[i]);
    if (audit->unknowns.size() > kMaxUnknownsShown)
        text += fmt::format(" {} more could not be read.", audit->unknowns.size() - kMaxUnknownsShown);
    outcome_->showMessage(audit->findings.empty() && audit->unknowns.empty() ? Tone::kGood : Tone::kWarning,
                          breakable(toQt(text), 60));
    findings_->setPlaceholder("No findings.");
    findings_->setItems(std::move(audit->findings));
}

void AuditView::setRunning(bool isRunning) {
    if (start_->hasFocus() || cancel_->hasFocus()) folders_->setFocus();
    start_->setVisible(!isRunning);
    cancel_->setVisible(isRunning);
    bar_->setVisible(isRunning);
    isRunning ? timer_.start() : timer_.stop();
}

void AuditView::showProgress() {
    constexpr int kSteps = 1000;
    const int64_t numToCheck = progress_->numToCheck;
    bar_->setMaximum(numToCheck > 0 ? kSteps : 0);
    if (numToCheck > 0) bar_->setValue(static_cast<int>(progress_->numChecked * kSteps / numToCheck));
    const QString found = toQt(countOf(progress_->numFoldersFound, "segment folder"));
    outcome_->showMessage(Tone::kBusy, numToCheck > 0 ? "Checking " + found + "…" : "Found " + found + " so far…");
}

void AuditView::showSelection() {
    const AuditFinding* finding = findings_->selectedItem();
    advice_->setVisible(findings_->rows().rowCount() > 0);
    if (!finding) return advice_->setText("Select a finding to see what it means and what to do.");
    const AuditWording wording = wordingOf(finding->kind);
    advice_->setText(breakable(toQt(fmt::format("{}\n{} {}\nTo do: {}", printable(finding->path), wording.meaning,
                                                printable(finding->detail), wording.remedy)),
                               60));
}

}  // namespace henge
