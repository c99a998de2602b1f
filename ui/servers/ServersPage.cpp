#include "ui/servers/ServersPage.h"

#include <set>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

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
              {"Role", kText,
               [](const Line& line) {
                   return textCell(std::string(roleName(line.role)) + (line.isLeader ? " (leader)" : ""));
               }},
              {"State", kText, [](const Line& line) { return serverStateCell(line); }},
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
    : Page(context, "servers", "Servers", "The servers"), table_(makeServerTable()) {
    setMainWidget(table_);
    table_->setSpareColumns({"Size", "Tier", "Queue", "Segments", "Fill"});
    content().addLayout(makeEvenRow({historicals_, copies_, fullest_, others_}));
    content().addWidget(new Card({}, table_), 1);
    connect(table_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
}

void ServersPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (snapshot->servers.empty()) {
        showNotice({"servers",
                    "No server is running",
                    "ZooKeeper answers, but no Druid process announces itself there. Each will show here as it starts.",
                    {commands().changeAddress}});
        return;
    }
    std::map<Name, QueueCounts> queues;
    for (const QueueEntry& entry : *snapshot->queue) queues[entry.server].add(entry);
    std::vector<Line> lines;
    lines.reserve(snapshot->servers.size());
    for (const ServerState& server : snapshot->servers) {
        lines.push_back({server, snapshot->loadQueues.hasData() ? std::optional(queues[server.name]) : std::nullopt});
    }
    table_->setItems(std::move(lines));
    refreshFigures(*snapshot);
    showContent();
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
