#include "ui/caches/BudgetView.h"

#include <QLineEdit>
#include <QSettings>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

constexpr const char* kRamPrompt = "RAM in its tier";
constexpr const char* kRamSetting = "caches/tierRam";

QString budgetText(const BudgetLine& line) {
    const MemoryBudget& budget = line.budget;
    if (!budget.heapBytes || !budget.directBytes) return "Its JVM's limits are unknown. " + sentence(line.jvmProblem);
    std::string text = fmt::format("It may take {} of heap and {} of direct memory.", formatBytes(*budget.heapBytes),
                                   formatBytes(*budget.directBytes));
    if (const auto needed = budget.neededBytes())
        text += fmt::format(" With {} of RAM, all that it serves would stay in memory.", formatBytes(*needed));
    if (const auto room = budget.roomBytes()) {
        text += fmt::format(" It has {}, which leaves {} for segments.", formatBytes(*budget.ramBytes),
                            *room > 0 ? "at most " + formatBytes(*room) : "nothing");
    } else {
        text += " It does not announce its RAM; you can type it below.";
    }
    return toQt(text);
}

}  // namespace

BudgetView::BudgetView(const PageContext& context)
    : sources_(context.sources), ram_(new QLineEdit), typedRam_(QSettings().value(kRamSetting).toMap()) {
    ram_->setAccessibleName("RAM of the tier");
    ram_->setPlaceholderText("Such as 64 GiB");
    ram_->setToolTip("The RAM of each server in this tier, for those that do not announce theirs");
    ramLabel_->setText(kRamPrompt);
    ramLabel_->setBuddy(ram_);
    budget_->setAlignment(Qt::AlignTop);
    QHBoxLayout* typed = makeRow();
    typed->addWidget(ramLabel_);
    typed->addWidget(ram_, 1);
    QVBoxLayout* words = makeColumn(4);
    words->setContentsMargins(kGap, 0, kGap, kGap);
    words->addWidget(makeScrolling(budget_), 1);
    words->addLayout(typed);
    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->addWidget(serverCard_, 3);
    column->addLayout(makeEvenRow({holdingCard_, new Card("Memory budget", wrapLayout(words))}), 2);
    setFocusProxy(servers_);

    connect(servers_, &DataTable::subjectChosen, &context.commands, &Commands::detailsWanted);
    connect(servers_, &DataTable::selectionRenewed, this, &BudgetView::showSelection);
    connect(ram_, &QLineEdit::editingFinished, this, &BudgetView::takeTypedRam);
}

void BudgetView::refresh() {
    const auto snapshot = sources_.snapshot();
    std::vector<BudgetLine> lines;
    int64_t numAsked = 0;
    for (const ServerState& server : snapshot->servers) {
        if (server.role != ServerRole::kHistorical) continue;
        lines.push_back(lineOf(server));
        numAsked += survey_.find(server) != nullptr;
    }
    serverCard_->setNote(numAsked < std::ssize(lines) ? toQt(fmt::format("Asked {} of {} for their limits…", numAsked,
                                                                         countOf(std::ssize(lines), "server")))
                                                      : "Heap and direct memory are the JVM's limits");
    servers_->setItems(std::move(lines));
    showSelection();
    askIfDue(*snapshot);
}

void BudgetView::forget() {
    job_.cancel();
    survey_ = {};
    sinceStep_.reset();
    shown_ = shownTier_ = {};
}

void BudgetView::askIfDue(const ClusterSnapshot& snapshot) {
    if (job_.isRunning() || (sinceStep_ && sinceStep_->elapsedMillis() < kSecond / 2.0) ||
        survey_.due(snapshot).empty())
        return;
    job_.start([survey = survey_, connection = sources_.connection()](
                   const std::stop_token& stop) { return survey.step(*connection, stop); },
               [this](Result<JvmSurvey> survey) {
                   sinceStep_.emplace();
                   if (survey) survey_ = std::move(*survey);
                   refresh();
               });
}

BudgetLine BudgetView::lineOf(const ServerState& server) const {
    BudgetLine line{server.name, server.tier, server.maxBytes, {}, "It has not been asked yet."};
    if (server.inventory.hasData()) line.budget.servedBytes = server.served.numBytes;
    const JvmLimits* limits = survey_.find(server);
    if (limits) {
        line.budget.heapBytes = limits->heapBytes;
        line.budget.directBytes = limits->directBytes;
        line.jvmProblem = limits->problem;
    }
    const auto offerRam = [&](int64_t numBytes, const char* source) {
        if (line.budget.ramBytes || numBytes <= 0) return;
        line.budget.ramBytes = numBytes;
        line.ramSource = source;
    };
    offerRam(server.ramBytes, "As the server announces it");
    offerRam(limits ? limits->ramBytes : 0, "As its /status tells");
    offerRam(typedRam_.value(ramKeyOf(server.tier)).toLongLong(), "As typed for its tier");
    return line;
}

void BudgetView::showSelection() {
    const auto snapshot = sources_.snapshot();
    const BudgetLine* selected = servers_->selectedItem();
    const ServerState* server = snapshot->findHistorical(selected ? selected->server : shown_);
    const auto first = std::ranges::find(snapshot->servers, ServerRole::kHistorical, &Server::role);
    if (!server && first != snapshot->servers.end()) server = &*first;
    if (!server) return;

    std::vector<HoldingLine> lines;
    for (const auto& [dataSource, held] : server->servedByDataSource) {
        if (held.numSegments > 0) lines.push_back({dataSource, held, server->served.numBytes});
    }
    std::ranges::stable_sort(lines, std::greater(), [](const HoldingLine& line) { return line.held.numBytes; });
    holdings_->setItems(std::move(lines));
    holdings_->setPlaceholder(server->inventory.hasData() ? "It serves no segment."
                                                          : "What it serves has not been read.");
    holdingCard_->setNote(toQt(server->name.str()));
    budget_->setText(budgetText(lineOf(*server)));
    shown_ = server->name;
    if (std::exchange(shownTier_, server->tier) == server->tier) return;
    const int64_t numBytes = typedRam_.value(ramKeyOf(shownTier_)).toLongLong();
    ram_->setText(numBytes > 0 ? toQt(formatBytes(numBytes)) : "");
    ramLabel_->setText(kRamPrompt);
}

QString BudgetView::ramKeyOf(Name tier) const {
    const auto cluster = std::dynamic_pointer_cast<ClusterConnection>(sources_.connection());
    return (cluster ? toQt(cluster->key()) : sources_.title()) + " " + toQt(tier.str());
}

void BudgetView::takeTypedRam() {
    if (!ram_->isModified()) return;
    const Result<int64_t> numBytes = ram_->text().trimmed().isEmpty() ? 0 : parseTypedSize(ram_->text());
    ramLabel_->setText(numBytes ? kRamPrompt : "Write it as 64 GiB");
    if (!numBytes) return;
    ram_->setModified(false);
    typedRam_[ramKeyOf(shownTier_)] = qlonglong{*numBytes};
    QSettings().setValue(kRamSetting, typedRam_);
    refresh();
}

}  // namespace henge
