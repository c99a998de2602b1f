#include "ui/servers/ServersPage.h"

#include <set>

#include <QComboBox>
#include <QMenu>
#include <QStackedWidget>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/membership/MembershipViews.h"
#include "ui/servers/ServerMap.h"

namespace henge {

namespace {

using Line = ServersPage::ServerLine;

Cell holdingCell(const Line& line, Cell cell) {
    if (line.role != ServerRole::kHistorical) return {};
    return line.inventory.hasData() ? std::move(cell) : blankCell("What it serves is not known");
}

Cell queueCell(const Line& line) {
    if (line.role != ServerRole::kHistorical) return {};
    if (!line.queue) return blankCell("The queues could not be read");
    const int64_t total = line.queue->numToLoad + line.queue->numToDrop + line.queue->numFailed;
    if (total == 0) return {.text = "Idle", .number = 0, .tone = Tone::kMuted};
    return {.text = line.queue->text(), .number = total, .tone = line.queue->numFailed > 0 ? Tone::kBad : Tone::kBusy};
}

ListTable<Line>* makeServerTable() {
    using enum TableColumn::Kind;
    return new ListTable<Line>(
        "serverTable",
        {.columns =
             {{"Server", kWideId, [](const Line& line) { return textCell(line.name.str()); }},
              {"Role", kText, [](const Line& line) { return Cell{.text = roleText(line, line.isThisMachine)}; }},
              {"State", kText, [](const Line& line) { return serverStateCell(line, line.isDraining); }},
              {"Tier", kText, [](const Line& line) { return textCell(line.tier.str()); }},
              {"Segments", kNumber,
               [](const Line& line) { return holdingCell(line, countCell(line.served.numSegments)); }},
              {"Size", kNumber, [](const Line& line) { return holdingCell(line, bytesCell(line.served.numBytes)); }},
              {"Fill", kBar,
               [](const Line& line) { return holdingCell(line, fillCell(line.served.numBytes, line.maxBytes)); }},
              {"Queue", kText, queueCell}},
         .keyOf = [](const Line& line) { return line.name.str() + std::string(roleName(line.role)); },
         .subjectOf = [](const Line& line) { return Subject(ServerRef{line.name, line.role}); }});
}

}  // namespace

ServersPage::ServersPage(const PageContext& context)
    : Page(context, "servers", "Servers", "The servers"),
      coordination_(new QFrame),
      table_(makeServerTable()),
      views_(new QStackedWidget),
      map_(new ServerMap([this](Name server) {
          refreshTools();
          emit commands().detailsWanted(ServerRef{server});
      })) {
    setMainWidget(table_);
    view_->setObjectName("serverView");
    view_->setProperty(kIsPartOfLayout, true);
    view_->addItems({"Table", "Map"});
    QVBoxLayout* mapColumn = makeColumn(0);
    mapColumn->addWidget(makeScrolling(map_), 1);
    QHBoxLayout* foot = makeRow();
    foot->setContentsMargins(kGap, 4, kGap, 6);
    foot->addWidget(moves_);
    mapColumn->addLayout(foot);
    views_->addWidget(table_);
    views_->addWidget(wrapLayout(mapColumn));
    map_->setContextMenuPolicy(Qt::CustomContextMenu);
    table_->setSpareColumns({"Size", "Tier", "Queue", "Segments", "Fill"});
    content().addLayout(makeEvenRow({historicals_, copies_, fullest_, others_}));
    QHBoxLayout* row = makeRow(10);
    row->setContentsMargins(14, 8, 10, 8);
    row->addWidget(coordinationIcon_);
    row->addWidget(coordinationText_, 1);
    row->addWidget(pause_);
    coordination_->setObjectName("card");
    coordination_->setLayout(row);
    content().addWidget(coordination_);
    content().addWidget(new MembershipCard(context));
    content().addWidget(new Card({}, views_), 1);
    tools().addWidget(view_);
    for (QWidget* tool : {preview_, drain_, cancelDrain_}) tools().addWidget(tool);
    preview_->setToolTip("What would happen if the selected Historicals were lost");
    drain_->setToolTip("Move all segments off the selected Historicals");

    connect(preview_, &QPushButton::clicked, this, [this] { emit commands().lossPreviewWanted(chosen().all); });
    connect(drain_, &QPushButton::clicked, this,
            [this] { emit commands().actionWanted(DrainServers{chosen().toDrain}); });
    connect(cancelDrain_, &QPushButton::clicked, this,
            [this] { emit commands().actionWanted(DrainServers{chosen().draining, true}); });
    connect(pause_, &QPushButton::clicked, this, [this] {
        const DynamicConfig* config = sources().coordination();
        if (config) emit commands().actionWanted(PauseCoordination{!config -> isPaused});
    });
    connect(&sources(), &Sources::coordinationRead, this, [this] { refreshSoon(); });
    connect(view_, &QComboBox::currentIndexChanged, this, &ServersPage::switchView);
    connect(map_, &QWidget::customContextMenuRequested, this, &ServersPage::showMapMenu);
    connect(table_, &DataTable::selectionRenewed, this, &ServersPage::refreshTools);
    connect(table_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
}

void ServersPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (snapshot->servers.empty()) {
        showNotice({"servers",
                    "No server is running",
                    "The cluster answers, but no Druid process announces itself. Each will show here as it starts.",
                    {commands().changeAddress}});
        return;
    }
    std::map<Name, QueueCounts> queues;
    for (const QueueEntry& entry : *snapshot->queue) queues[entry.server].add(entry);
    view_->currentIndex() == 0 ? refreshTable(*snapshot, queues) : refreshMap(*snapshot, queues);
    refreshFigures(*snapshot);
    refreshCoordination();
    refreshTools();
    showContent();
}

void ServersPage::refreshTable(const ClusterSnapshot& snapshot, std::map<Name, QueueCounts>& queues) {
    std::vector<Line> lines;
    lines.reserve(snapshot.servers.size());
    for (const ServerState& server : snapshot.servers) {
        lines.push_back({server, snapshot.loadQueues.hasData() ? std::optional(queues[server.name]) : std::nullopt,
                         sources().isDraining(server.name), sources().isThisMachine(server.name)});
    }
    table_->setItems(std::move(lines));
}

void ServersPage::refreshMap(const ClusterSnapshot& snapshot, std::map<Name, QueueCounts>& queues) {
    std::vector<MapServer> servers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical)
            servers.push_back({server, queues[server.name], sources().isDraining(server.name)});
    }
    const Millis clock = sources().clock();
    std::vector<SegmentFlow> flows = flowsSince(*snapshot.activity, clock - ServerMap::kFlowAge);
    Holding moved;
    for (const SegmentFlow& flow : flows)
        moved = {moved.numSegments + flow.moved.numSegments, moved.numBytes + flow.moved.numBytes};
    moves_->setText(flows.empty() ? "No segment has moved in the last 30 s. Each move will show as an arrow."
                                  : toQt(fmt::format("Arrows show the newest of {} seen lately, of {} in all.",
                                                     countOf(moved.numSegments, "move"), formatBytes(moved.numBytes))));
    map_->setServers(std::move(servers), std::move(flows), clock);
}

void ServersPage::switchView() {
    views_->setCurrentIndex(view_->currentIndex());
    setMainWidget(view_->currentIndex() == 0 ? static_cast<QWidget*>(table_) : map_);
    refreshSoon();
    if (isVisible()) poll();
}

void ServersPage::showMapMenu(const QPoint& position) {
    if (map_->selected().isEmpty()) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addSubjectEntries(*menu, {sources(), commands()}, {ServerRef{map_->selected()}});
    // The Menu key names no position.
    const QRect tile = map_->tileOf(map_->selected());
    menu->popup(map_->mapToGlobal(tile.contains(position) ? position : tile.center()));
}

void ServersPage::refreshCoordination() {
    coordination_->setVisible(!sources().isEmbeddedShown());
    const DynamicConfig* config = sources().coordination();
    pause_->setVisible(config != nullptr && !sources().isPast());
    if (!config) {
        const std::string problem = sources().coordinationProblem();
        coordinationIcon_->setIcon(toneIcon(Tone::kMuted));
        coordinationText_->setText(problem.empty()
                                       ? "Asking the Coordinator about pauses and drains…"
                                       : "Pauses and drains are unknown. " + sentence(shortened(problem, 300)));
        return;
    }
    coordinationIcon_->setIcon(config->isPaused ? themedIcon("pause", ColorRole::kWarning) : themedIcon("run"));
    coordinationText_->setText(config->isPaused ? "Coordination is paused: no segment is assigned, dropped or moved."
                                                : "Coordination is not paused.");
    pause_->setText(config->isPaused ? "Resume…" : "Pause…");
}

ChosenHistoricals ServersPage::chosen() const {
    if (view_->currentIndex() == 1) return {sources(), {map_->selected()}};
    std::vector<Name> names;
    for (const Subject& subject : table_->selectedSubjects()) names.push_back(std::get<ServerRef>(subject).name);
    return {sources(), names};
}

void ServersPage::refreshTools() {
    const ChosenHistoricals servers = chosen();
    const bool isCluster = !sources().isEmbeddedShown();
    const bool offersCancel = sources().coordination() && !servers.draining.empty();
    preview_->setVisible(isCluster);
    preview_->setEnabled(!servers.all.empty());
    drain_->setVisible(isCluster && !sources().isPast() && (!offersCancel || !servers.toDrain.empty()));
    drain_->setEnabled(!servers.toDrain.empty());
    cancelDrain_->setVisible(offersCancel && !sources().isPast());
}

void ServersPage::refreshFigures(const ClusterSnapshot& snapshot) {
    std::set<Name> tiers;
    Cell fullest = blankCell();
    QString fullestName = "Not known";
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        tiers.insert(server.tier);
        if (Cell fill = fillCell(server.served.numBytes, server.maxBytes);
            server.inventory.hasData() && fill.number > fullest.number) {
            fullest = std::move(fill);
            fullestName = toQt(server.name.str());
        }
    }
    const DiskUse disk = diskUseOf(snapshot);
    historicals_->setValue(toQt(formatCount(disk.numHistoricals)), "in " + toQt(countOf(std::ssize(tiers), "tier")));
    copies_->setValue(toQt(formatCount(disk.copies.numSegments)), toQt(formatBytes(disk.copies.numBytes)));
    fullest_->setValue(fullest.text, fullestName);
    const int64_t numBrokers = std::ranges::count(snapshot.servers, ServerRole::kBroker, &Server::role);
    others_->setValue(toQt(formatCount(std::ssize(snapshot.servers) - disk.numHistoricals)),
                      sources().isEmbeddedShown() ? "needed" : toQt(countOf(numBrokers, "Broker")));
}

}  // namespace henge
