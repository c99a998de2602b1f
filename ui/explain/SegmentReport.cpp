#include "ui/explain/SegmentReport.h"

#include <QGridLayout>
#include <array>

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/explain/CauseView.h"
#include "ui/explain/ChainView.h"
#include "ui/explain/Headline.h"
#include "ui/explain/Strip.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

namespace {

Tone toneOf(Verdict verdict) {
    using enum Tone;
    return std::array{kGood, kBusy, kMuted, kWarning, kBad, kWarning, kMuted}[static_cast<size_t>(verdict)];
}

std::string headlineOf(const Explanation& explanation) {
    if (!explanation.causes.empty()) return std::string(titleOf(explanation.causes.front().kind));
    return explanation.isHealthy ? "It is where it should be" : kNotAllChecked;
}

struct Tier {
    Name name;
    /// By verdict.
    std::vector<const ServerVerdict*> servers;
};

/// Those that hold the segment or should.
std::vector<Tier> tiersThatMatter(const std::vector<ServerVerdict>& verdicts) {
    std::vector<Tier> tiers;
    for (const ServerVerdict& each : verdicts) {
        if (tiers.empty() || tiers.back().name != each.tier) tiers.push_back({each.tier});
        tiers.back().servers.push_back(&each);
    }
    for (Tier& tier : tiers) std::ranges::stable_sort(tier.servers, {}, &ServerVerdict::verdict);
    std::erase_if(tiers, [](const Tier& tier) { return tier.servers.front()->verdict == Verdict::kTierNotWanted; });
    return tiers;
}

/// A line for each tier, with a cell for each server. Hundreds of cells merge into one bar.
QLayout* makeTierLines(const std::vector<Tier>& tiers, int em) {
    constexpr size_t kMaxLines = 6;
    int64_t mostServers = 0;
    for (const Tier& tier : tiers) mostServers = std::max<int64_t>(mostServers, std::ssize(tier.servers));
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(kGap);
    grid->setVerticalSpacing(6);
    grid->setColumnStretch(2, 1);
    for (size_t line = 0; line < std::min(tiers.size(), kMaxLines); ++line) {
        std::vector<Strip::Band> cells;
        std::map<Verdict, int64_t> counts;
        for (const ServerVerdict* server : tiers[line].servers) {
            const int64_t place = std::ssize(cells);
            cells.push_back({{{place, place + 1}},
                             toneOf(server->verdict),
                             toQt(server->server.str()) + ": " + toQt(verdictName(server->verdict))});
            ++counts[server->verdict];
        }
        // The one that serves it must not be painted over by its hundred neighbours.
        std::ranges::reverse(cells);
        QStringList words;
        for (const auto& [verdict, count] : counts)
            words << toQt(verdictName(verdict)) + ": " + toQt(formatCount(count));
        auto* strip = new Strip({0, mostServers}, std::move(cells), em - 2);
        strip->setFixedWidth(static_cast<int>(std::min<int64_t>(mostServers, 10)) * em);
        auto* name = new ElidedLabel("strong");
        name->setText("Tier " + toQt(tiers[line].name.str()));
        name->setMaximumWidth(9 * em);
        grid->addWidget(name, static_cast<int>(line), 0);
        grid->addWidget(strip, static_cast<int>(line), 1);
        grid->addWidget(makeParagraph(words.join("  ·  "), "muted"), static_cast<int>(line), 2);
    }
    if (tiers.size() > kMaxLines) {
        const std::string more = countOf(static_cast<int64_t>(tiers.size() - kMaxLines), "more tier");
        grid->addWidget(makeLabel("And " + toQt(more) + ", in the table below", "muted"), kMaxLines, 0, 1, 3);
    }
    return grid;
}

QWidget* makeVerdictCard(std::vector<ServerVerdict> verdicts, Commands& commands) {
    using enum TableColumn::Kind;
    auto* table = new ListTable<ServerVerdict>(
        "verdictTable",
        {.columns = {{"Server", kText, [](const ServerVerdict& line) { return textCell(line.server.str()); }},
                     {"Tier", kText, [](const ServerVerdict& line) { return textCell(line.tier.str()); }},
                     {"Verdict", kText,
                      [](const ServerVerdict& line) {
                          return textCell(verdictName(line.verdict), toneOf(line.verdict));
                      }},
                     {"Why", kWideProse, [](const ServerVerdict& line) { return textCell(line.detail); }}},
         .keyOf = [](const ServerVerdict& line) { return line.server.str(); },
         .subjectOf = [](const ServerVerdict& line) { return Subject(ServerRef{line.server}); }});
    auto* card = new Card("A verdict for each server", table);
    card->setNote(toQt(countOf(std::ssize(verdicts), "Historical")));
    table->setSpareColumns({"Tier"});
    table->setHeightInRows(static_cast<int>(std::min<size_t>(verdicts.size(), 8)));
    // Among hundreds, the few that have it come first.
    std::ranges::stable_sort(verdicts, {}, &ServerVerdict::verdict);
    table->setItems(std::move(verdicts));
    QObject::connect(table, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
    return card;
}

}  // namespace

QWidget* makeSegmentReport(const Explanation& explanation, Commands& commands) {
    const SegmentId& id = explanation.segment;
    QStringList facts{toQt(id.dataSource.str()), spanText(id.interval) + " UTC"};
    if (id.partition > 0) facts << QString("partition %1").arg(id.partition);
    if (explanation.numBytes >= 0) facts << toQt(formatBytes(explanation.numBytes));
    auto* headline = new Headline(explanation.isHealthy, toQt(headlineOf(explanation)), facts.join("  ·  "));
    QPushButton* details = makeButton("Details", {}, "chip");
    QObject::connect(details, &QPushButton::clicked, &commands, [&commands, id] { emit commands.detailsWanted(id); });
    headline->addTool(details);
    headline->body().addWidget(new ChainView(explanation.chain));
    if (const std::vector<Tier> tiers = tiersThatMatter(explanation.verdicts); !tiers.empty()) {
        headline->body().addWidget(makeDivider());
        headline->body().addLayout(makeTierLines(tiers, headline->fontMetrics().height()));
    }

    QVBoxLayout* column = makeColumn();
    column->addWidget(headline);
    for (const Cause& cause : explanation.causes) {
        const bool isRoot = &cause == &explanation.causes.front();
        const QString remark = isRoot ? "The root cause" : "This also stands in the way";
        column->addWidget(new CauseCard(commands, cause, isRoot ? Tone::kBad : Tone::kWarning,
                                        explanation.causes.size() > 1 ? remark : QString()));
    }
    for (const Cause& note : explanation.notes)
        column->addWidget(new CauseCard(commands, note, Tone::kMuted, "A note: by itself this keeps nothing out"));
    if (!explanation.unknowns.empty()) column->addWidget(makeUnknownsCard(explanation.unknowns));
    if (!explanation.verdicts.empty()) column->addWidget(makeVerdictCard(explanation.verdicts, commands));
    column->addStretch(1);
    return wrapLayout(column);
}

}  // namespace henge
