#include "ui/window/DetailsPanel.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/SubjectMenu.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FlowLayout.h"

namespace henge {

namespace {

using Fact = DetailsPanel::Fact;
using enum Fact::Kind;

void addState(std::vector<Fact>& facts, const Cell& state) {
    facts.push_back({kState, state.text, {}, state.tone});
    if (!state.toolTip.isEmpty()) facts.push_back({kNote, state.toolTip});
}

std::vector<Fact> factsOf(const ClusterSnapshot& snapshot, const SegmentId& id) {
    std::vector<Fact> facts{{kTitle, toQt(id.dataSource.str())}};
    const SegmentRow* row = snapshot.segments.find(id);
    addState(facts, row ? segmentStateCell(stateOf(*row, snapshot.knowsAllCopies()))
                        : Cell{.text = "Unused or gone",
                               .toolTip = "It is neither used nor served now. Its explanation tells which, and why.",
                               .tone = Tone::kMuted});
    facts.insert(facts.end(), {{kHeading, "Segment"},
                               {kPair, "From (UTC)", toQt(formatBriefTime(id.interval.start))},
                               {kPair, "Until (UTC)", toQt(formatBriefTime(id.interval.end))},
                               {kPair, "Version", toQt(id.version.str())},
                               {kPair, "Partition", QString::number(id.partition)}});
    if (row) {
        facts.push_back({kPair, "Size", row->isTombstone ? "A tombstone" : toQt(formatBytes(row->numBytes))});
        const QString wanted =
            row->numWantedCopies < 0 ? QString() : QString(" of %1 wanted").arg(row->numWantedCopies);
        facts.push_back({kPair, "Copies", QString::number(row->servers.size()) + wanted});
        if (!row->servers.empty()) facts.push_back({kHeading, "Served by"});
        for (const Name server : row->servers) facts.push_back({kServerLink, toQt(server.str())});
    }
    for (const QueueEntry& entry : *snapshot.queue) {
        if (entry.segment != id) continue;
        facts.insert(facts.end(), {{kHeading, "In the queue of"}, {kServerLink, toQt(entry.server.str())}});
        addState(facts, queueStageCell(entry));
    }
    facts.insert(facts.end(), {{kHeading, "Id"}, {kNote, toQt(id.str())}});
    return facts;
}

/// A link knows only a name, so any role of that process will do.
const ServerState* findServer(const ClusterSnapshot& snapshot, const ServerRef& wanted) {
    const ServerState* found = nullptr;
    for (const ServerState& server : snapshot.servers) {
        if (server.name == wanted.name && (!found || server.role == wanted.role)) found = &server;
    }
    return found;
}

void addHoldings(std::vector<Fact>& facts, const ClusterSnapshot& snapshot, const ServerState& server) {
    QueueCounts queue;
    for (const QueueEntry& entry : *snapshot.queue) {
        if (entry.server == server.name) queue.add(entry);
    }
    const QString idle = snapshot.loadQueues.hasData() ? "Idle" : "Not known";
    facts.insert(facts.end(), {{kHeading, "Segment cache"},
                               {kPair, "Segments", toQt(formatCount(server.served.numSegments))},
                               {kPair, "Size", toQt(formatBytes(server.served.numBytes))},
                               {kPair, "Fill", fillText(server.served.numBytes, server.maxBytes)},
                               {kPair, "Queue", queue.text().isEmpty() ? idle : queue.text()}});
    constexpr size_t kMaxDataSources = 8;
    std::vector<std::pair<Name, Holding>> held(server.servedByDataSource.begin(), server.servedByDataSource.end());
    std::ranges::stable_sort(held, std::greater(), [](const auto& entry) { return entry.second.numBytes; });
    if (!held.empty())
        facts.push_back({kHeading, held.size() > kMaxDataSources ? "Largest datasources" : "Datasources"});
    held.resize(std::min(held.size(), kMaxDataSources));
    for (const auto& [name, holding] : held)
        facts.push_back({kPair, toQt(name.str()),
                         toQt(formatBytes(holding.numBytes) + " in " + countOf(holding.numSegments, "segment"))});
}

std::vector<Fact> factsOf(const ClusterSnapshot& snapshot, const ServerRef& wanted, const Sources& sources) {
    std::vector<Fact> facts{{kTitle, toQt(wanted.name.str())}};
    const ServerState* server = findServer(snapshot, wanted);
    if (!server) {
        addState(facts, {.text = "Gone", .toolTip = "It no longer announces itself.", .tone = Tone::kWarning});
        return facts;
    }
    addState(facts, serverStateCell(*server, sources.isDraining(server->name)));
    facts.insert(facts.end(),
                 {{kHeading, "Server"}, {kPair, "Role", roleText(*server, sources.isThisMachine(server->name))}});
    if (!server->tier.isEmpty())
        facts.insert(facts.end(), {{kPair, "Tier", toQt(server->tier.str())},
                                   {kPair, "Priority", QString::number(server->priority)}});
    if (!server->url.empty()) facts.push_back({kPair, "Address", toQt(server->url)});
    if (server->startedAt > 0)
        facts.push_back({kPair, "Started (" + shownZoneName() + ")",
                         toQt(formatBriefTime(shownZone().toLocal(server->startedAt - server->startedAt % kSecond)))});
    if (server->role == ServerRole::kHistorical && server->inventory.hasData()) addHoldings(facts, snapshot, *server);
    return facts;
}

}  // namespace

DetailsPanel::DetailsPanel(const PageContext& context)
    : context_(context), kind_(makeLabel({}, "muted")), lines_(makeColumn(6)), changes_(new QMenu(this)) {
    setObjectName("details");
    setMinimumWidth(fontMetrics().height() * 18);
    QPushButton* close = makeButton({}, "close", "quiet");
    close->setAccessibleName("Close the details");
    close->setToolTip("Close (Ctrl+W)");
    close->setShortcut(QKeySequence("Ctrl+W"));
    QHBoxLayout* header = makeRow();
    header->addWidget(kind_, 1);
    header->addWidget(close);
    lines_->setContentsMargins(0, 0, 8, 0);
    QVBoxLayout* column = makeColumn(2);
    column->setContentsMargins(18, 16, 8, 12);
    column->addLayout(header);
    column->addWidget(makeScrolling(wrapLayout(lines_)), 1);
    setLayout(column);
    hide();
    connect(close, &QPushButton::clicked, this, [this] { showSubject({}); });
    connect(&context_.sources, &Sources::coordinationRead, this, &DetailsPanel::refresh);
    connect(changes_, &QMenu::aboutToShow, this, &DetailsPanel::fillChanges);
}

void DetailsPanel::showSubject(const Subject& subject) {
    subject_ = subject;
    shown_.clear();
    refresh();
    setVisible(!std::holds_alternative<std::monostate>(subject));
}

void DetailsPanel::poll() {
    if (context_.sources.snapshot()->revision != revision_) refresh();
}

void DetailsPanel::refresh() {
    const auto snapshot = context_.sources.snapshot();
    revision_ = snapshot->revision;
    if (std::holds_alternative<std::monostate>(subject_)) return;
    const auto* segment = std::get_if<SegmentId>(&subject_);
    const auto* server = std::get_if<ServerRef>(&subject_);
    std::vector<Fact> facts = segment ? factsOf(*snapshot, *segment) : factsOf(*snapshot, *server, context_.sources);
    if (facts == shown_) return;
    shown_ = std::move(facts);
    kind_->setText(segment ? "Segment" : "Server");
    clearLayout(*lines_);
    // The buttons follow the state, so that they need no scrolling.
    const auto firstHeading = std::ranges::find(shown_, kHeading, &Fact::kind);
    for (auto fact = shown_.begin(); fact != shown_.end(); ++fact) {
        if (fact == firstHeading) addActions();
        addFact(*fact);
    }
    lines_->addStretch();
}

void DetailsPanel::addFact(const Fact& fact) {
    QHBoxLayout* row = makeRow(6);
    if (fact.kind == kTitle) {
        row->addWidget(makeParagraph(breakable(fact.text), "subtitle"));
    } else if (fact.kind == kState) {
        row->addWidget(new IconView(17, toneIcon(fact.tone)));
        row->addWidget(makeLabel(fact.text, "strong"), 1);
    } else if (fact.kind == kNote) {
        row->addWidget(makeProse(fact.text, "muted"));
    } else if (fact.kind == kHeading) {
        lines_->addSpacing(kGap);
        if (fact.text != kind_->text()) row->addWidget(makeLabel(fact.text, "strong"));
    } else if (fact.kind == kPair) {
        auto* name = new ElidedLabel("muted");
        name->setText(fact.text);
        name->setFixedWidth(fontMetrics().height() * 11 / 2);
        row->addWidget(name, 0, Qt::AlignTop);
        row->addWidget(makeParagraph(breakable(fact.value)), 1);
    } else {
        QPushButton* link = makeButton(plainCaption(fact.text), {}, "link");
        link->setMinimumWidth(1);
        connect(link, &QPushButton::clicked, this,
                [this, name = Name(fact.text.toStdString())] { showSubject(ServerRef{name}); });
        row->addWidget(link);
    }
    lines_->addLayout(row);
}

void DetailsPanel::addActions() {
    auto* row = new FlowLayout;
    lines_->addSpacing(4);
    lines_->addLayout(row);
    const auto addButton = [&](const QString& text, const QString& iconName, const char* kind, auto action) {
        QPushButton* button = makeButton(text, iconName, kind);
        connect(button, &QPushButton::clicked, this, action);
        row->addWidget(button);
    };
    Commands* commands = &context_.commands;
    const auto snapshot = context_.sources.snapshot();
    if (const auto* segment = std::get_if<SegmentId>(&subject_)) {
        addButton("Explain this", "explain", "primary",
                  [commands, id = *segment] { emit commands->explanationWanted(id, false); });
        addButton("Copy id", "copy", "", [id = *segment] { QGuiApplication::clipboard()->setText(toQt(id.str())); });
        if (context_.sources.embedded() && snapshot->segments.find(*segment))
            addButton("Drop it…", "drop", "",
                      [commands, id = *segment] { emit commands->actionWanted(DropSegments{{id}}); });
    } else if (const Name name = std::get<ServerRef>(subject_).name; snapshot->findHistorical(name)) {
        addButton("Show its segments", "segments", "",
                  [commands, name] { emit commands->segmentsWanted(toQt(name.str())); });
    } else {
        return;
    }
    if (context_.sources.isPast()) return;
    if (!context_.sources.isEmbeddedShown() || std::holds_alternative<SegmentId>(subject_))
        row->addWidget(makeMenuButton("More", {}, changes_));
}

void DetailsPanel::fillChanges() {
    changes_->clear();
    if (const auto* segment = std::get_if<SegmentId>(&subject_)) addSegmentChanges(*changes_, context_, {*segment});
    if (const auto* server = std::get_if<ServerRef>(&subject_)) addServerChanges(*changes_, context_, {server->name});
}

}  // namespace henge
