#include "ui/rules/ForecastView.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

using enum TableColumn::Kind;

constexpr size_t kMaxRows = 6;
/// Up to this many losses are told in full sentences; more go into a table.
constexpr size_t kMaxTold = 3;

Cell amountCell(const Holding& holding) {
    if (holding.numSegments == 0) return blankCell("None");
    return {.text = toQt(formatCount(holding.numSegments) + " · " + formatBytes(holding.numBytes)),
            .number = holding.numBytes,
            .toolTip = toQt(countOf(holding.numSegments, "copy") + ", " + countOf(holding.numBytes, "byte"))};
}

Cell blameCell(bool isAlreadySo, Tone tone) {
    return isAlreadySo ? textCell("Already so", Tone::kMuted) : textCell("This change", tone);
}

ListTable<SegmentFate>* makeGroupTable(const QString& name) {
    auto* table = new ListTable<SegmentFate>(
        name,
        {.columns = {{"Due to", kText,
                      [](const SegmentFate& group) {
                          return blameCell(group.isAlreadySo, group.isTemporary() ? Tone::kWarning : Tone::kBad);
                      }},
                     {"Datasource", kText, [](const SegmentFate& group) { return textCell(group.dataSource.str()); }},
                     {"Segments", kNumber, [](const SegmentFate& group) { return countCell(group.total.numSegments); }},
                     {"Size", kNumber, [](const SegmentFate& group) { return bytesCell(group.total.numBytes); }},
                     {"Times (UTC)", kWideProse,
                      [](const SegmentFate& group) { return textCell(group.describeIntervals()); }},
                     {"Why", kWideProse, [](const SegmentFate& group) { return textCell(group.why); }}},
         .keyOf = [](const SegmentFate& group) { return group.segments.front().str(); },
         .subjectOf = [](const SegmentFate& group) { return Subject(group.segments.front()); }});
    table->setSpareColumns({"Size"});
    return table;
}

ListTable<Unplaced>* makeShortfallTable() {
    return new ListTable<Unplaced>(
        "shortfallTable",
        {.columns = {{"Due to", kText,
                      [](const Unplaced& each) { return blameCell(each.isAlreadySo(), Tone::kWarning); }},
                     {"Datasource", kText, [](const Unplaced& each) { return textCell(each.dataSource.str()); }},
                     {"Copies", kNumber, [](const Unplaced& each) { return amountCell(each.copies); }},
                     {"Why", kWideProse, [](const Unplaced& each) { return textCell(each.why); }}},
         .keyOf = [](const Unplaced& each) { return each.dataSource.str() + "\n" + each.why; }});
}

ListTable<TierOutlook>* makeTierTable() {
    auto* table = new ListTable<TierOutlook>(
        "tierTable",
        {.columns = {{"Tier", kWideProse, [](const TierOutlook& tier) { return textCell(tier.tier.str()); }},
                     {"Servers", kNumber, [](const TierOutlook& tier) { return countCell(tier.numServers); }},
                     {"Now", kNumber, [](const TierOutlook& tier) { return amountCell(tier.now); }},
                     {"Lost", kNumber, [](const TierOutlook& tier) { return amountCell(tier.lost); }},
                     {"Loads", kNumber, [](const TierOutlook& tier) { return amountCell(tier.work.loads); }},
                     {"Drops", kNumber, [](const TierOutlook& tier) { return amountCell(tier.work.drops); }},
                     {"Moves", kNumber, [](const TierOutlook& tier) { return amountCell(tier.work.moves); }},
                     {"After", kNumber, [](const TierOutlook& tier) { return amountCell(tier.work.end); }},
                     {"Full after", kBar,
                      [](const TierOutlook& tier) { return fillCell(tier.work.end.numBytes, tier.maxBytes); }}},
         .keyOf = [](const TierOutlook& tier) { return tier.tier.str(); }});
    table->setSpareColumns({"Servers", "Now", "Lost", "Moves"});
    return table;
}

template <class Item>
void fill(ListTable<Item>& table, const std::shared_ptr<const Forecast>& owner, const std::vector<Item>& items) {
    table.setItems(typename ListTable<Item>::Items(owner, &items));
    table.setHeightInRows(static_cast<int>(std::clamp<size_t>(items.size(), 1, kMaxRows)));
}

QString totalText(const std::vector<SegmentFate>& groups) {
    const Holding total = totalOf(groups);
    return toQt(countOf(total.numSegments, "segment") + ", " + formatBytes(total.numBytes));
}

}  // namespace

ForecastView::ForecastView(Commands& commands)
    : losses_(makeGroupTable("lossTable")),
      lossCard_(new Card("Loses its last copy")),
      unused_(makeGroupTable("unusedTable")),
      unusedCard_(new Card("Marked unused", unused_)),
      shortfalls_(makeShortfallTable()),
      shortfallCard_(new Card("Cannot be placed", shortfalls_)),
      tiers_(makeTierTable()) {
    worstLosses_->setContentsMargins(6, 2, 6, 6);
    lossCard_->body().addLayout(worstLosses_);
    lossCard_->body().addWidget(losses_);
    for (const auto& each : {std::pair(lossCard_, &Forecast::losses), {unusedCard_, &Forecast::markedUnused}}) {
        QPushButton* copy = makeButton("Copy ids", "copy", "quiet");
        connect(copy, &QPushButton::clicked, this, [this, groups = each.second] { copyIds(*forecast_.*groups); });
        each.first->addTool(copy);
    }
    auto* tierCard = new Card("Tiers", tiers_);
    tierCard->setNote("Copies and their size, until the Coordinator has nothing left to do");
    tiers_->setPlaceholder("The cluster has no Historical.");
    workAnyway_->setContentsMargins(10, 4, 6, 6);
    tierCard->body().addWidget(workAnyway_);

    setLayout(makeColumn());
    for (QWidget* part : std::initializer_list<QWidget*>{lossCard_, notes_, shortfallCard_, tierCard, unusedCard_})
        layout()->addWidget(part);
    for (DataTable* table : {losses_, unused_})
        connect(table, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
}

void ForecastView::setForecast(Forecast forecast) {
    forecast_ = std::make_shared<const Forecast>(std::move(forecast));
    showNotes(*forecast_);
    showLosses();
    fill(*unused_, forecast_, forecast_->markedUnused);
    unusedCard_->setNote(totalText(forecast_->markedUnused));
    unusedCard_->setVisible(!forecast_->markedUnused.empty());
    fill(*shortfalls_, forecast_, forecast_->shortfalls);
    shortfallCard_->setVisible(!forecast_->shortfalls.empty());
    fill(*tiers_, forecast_, forecast_->tiers);

    QStringList pending;
    for (const TierOutlook& tier : forecast_->tiers) pending << toQt(tier.describeWorkAnyway());
    workAnyway_->setText(pending.join(' ').simplified());
    workAnyway_->setVisible(!workAnyway_->text().isEmpty());
}

void ForecastView::showNotes(const Forecast& forecast) {
    QStringList notes;
    for (const std::string& unknown : forecast.unknowns) notes << sentence(unknown);
    for (const RuleWarning& warning : forecast.warnings) {
        if (warning.ruleNumber == 0) notes << toQt(warning.text);
    }
    notes.isEmpty() ? notes_->hide() : notes_->showMessage(Tone::kWarning, notes.join('\n'));
}

void ForecastView::showLosses() {
    const std::vector<SegmentFate>& losses = forecast_->losses;
    fill(*losses_, forecast_, losses);
    losses_->setVisible(losses.size() > kMaxTold);
    lossCard_->setNote(totalText(losses));
    lossCard_->setVisible(!losses.empty());

    QStringList texts;
    for (const SegmentFate& loss : std::span(losses).first(losses.size() > kMaxTold ? 0 : losses.size())) {
        texts << toQt(fmt::format("{}, {}: {}, {}{}.\n{}", loss.dataSource.str(), loss.describeIntervals(),
                                  countOf(loss.total.numSegments, "segment"), formatBytes(loss.total.numBytes),
                                  loss.isAlreadySo ? ", even with no change" : "", loss.why));
    }
    if (std::exchange(worstTexts_, texts) == texts) return;
    clearLayout(*worstLosses_);
    for (qsizetype index = 0; index < texts.size(); ++index) {
        auto* banner = new Banner("loss");
        worstLosses_->addWidget(banner);
        banner->showMessage(losses[index].isTemporary() ? Tone::kWarning : Tone::kBad, texts[index]);
    }
}

void ForecastView::copyIds(const std::vector<SegmentFate>& groups) {
    copyJob_.start(
        [groups = std::shared_ptr<const std::vector<SegmentFate>>(forecast_, &groups)](const std::stop_token&) {
            std::string text;
            for (const SegmentFate& group : *groups) {
                for (const SegmentId& id : group.segments) text.append(id.str()).push_back('\n');
            }
            return toQt(text);
        },
        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

}  // namespace henge
