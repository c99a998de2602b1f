#include "ui/rules/RulesPage.h"

#include <QAbstractItemView>
#include <QButtonGroup>
#include <QCloseEvent>
#include <QComboBox>
#include <QScrollArea>
#include <QScrollBar>

#include "core/base/JsonParser.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "core/operations/actions/SameRules.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

namespace {

/// With no news of segments or servers. The evidence may be older, so this adds no request.
constexpr Millis kLookPeriod = 10 * kSecond;

Result<std::vector<Rule>> rulesIn(const QString& text) {
    return attempt([&] { return parseTypedRules(text.toStdString()); });
}

}  // namespace

bool RulesPage::Draft::isEdited() const {
    return attempt([&] { return formatRules(parseTypedJson(text.toStdString())) != formatRules(jsonOf(basedOn)); })
        .value_or(true);
}

bool RulesPage::Draft::hasConflict() const { return jsonOf(basedOn) != jsonOf(latest); }

void RulesPage::Draft::restart() {
    basedOn = latest;
    text = toQt(formatRules(jsonOf(latest)));
    wasReplaced = false;
}

RulesPage::RulesPage(const PageContext& context)
    : Page(context, "rules", "Rules", "Load and drop rules"),
      whatIfs_(new WhatIfBar(sources())),
      forecast_(new ForecastView(commands())) {
    for (QWidget* tool : std::initializer_list<QWidget*>{picker_, revert_, save_}) tools().addWidget(tool);
    picker_->setMaxVisibleItems(20);
    picker_->setMinimumContentsLength(26);
    conflict_->addTool(takeTheirs_);
    conflict_->addTool(keepMine_);
    verdict_->addTool(details_);
    QVBoxLayout* column = makeColumn();
    for (QWidget* part :
         std::initializer_list<QWidget*>{editor_, makeTimelineCard(), new Card({}, whatIfs_), forecast_})
        column->addWidget(part);
    column->addStretch(1);
    scrolling_ = static_cast<QScrollArea*>(makeScrolling(wrapLayout(column)));
    content().addWidget(conflict_);
    content().addWidget(verdict_);
    content().addWidget(scrolling_, 1);
    forecast_->hide();
    pauseInTyping_.setSingleShot(true);
    pauseInTyping_.setInterval(200);
    connectControls();
}

QWidget* RulesPage::makeTimelineCard() {
    auto* card = new Card("Timeline", timeline_);
    card->setNote("Data over time in UTC, by the rule that wins");
    auto* choices = new QButtonGroup(this);
    using Choice = std::pair<const char*, std::optional<Millis>>;
    for (const Choice& choice : {Choice("Week", 7 * kDay), Choice("Quarter", 92 * kDay), Choice("Year", 366 * kDay),
                                 Choice("All", std::nullopt)}) {
        QPushButton* button = makeButton(choice.first, {}, "quiet");
        button->setCheckable(true);
        button->setChecked(choice.second == lookBack_);
        choices->addButton(button);
        card->addTool(button);
        connect(button, &QPushButton::clicked, this, [this, choice] {
            lookBack_ = choice.second;
            look();
        });
    }
    return card;
}

void RulesPage::connectControls() {
    connect(&pauseInTyping_, &QTimer::timeout, this, &RulesPage::look);
    connect(picker_, &QComboBox::activated, this,
            [this] { choose(Name(picker_->currentData().toString().toStdString())); });
    connect(editor_, &RuleEditor::defaultsWanted, this, [this] { choose(Name()); });
    connect(editor_, &RuleEditor::edited, this, [this] {
        if (!draft()) return;
        draft()->text = editor_->text();
        draft()->wasReplaced = false;
        // Only now is the page sure to be in its window.
        window()->installEventFilter(this);
        refreshDraftState();
        job_.cancel();
        pauseInTyping_.start();
    });
    connect(whatIfs_, &WhatIfBar::changed, this, [this] {
        job_.cancel();
        pauseInTyping_.start();
    });
    connect(save_, &QPushButton::clicked, this, &RulesPage::save);
    connect(revert_, &QPushButton::clicked, this, &RulesPage::revert);
    connect(takeTheirs_, &QPushButton::clicked, this, &RulesPage::revert);
    connect(keepMine_, &QPushButton::clicked, this, [this] {
        draft()->basedOn = draft()->latest;
        refreshDraftState();
    });
    connect(details_, &QPushButton::clicked, this,
            [this] { scrolling_->verticalScrollBar()->setValue(whatIfs_->parentWidget()->y()); });
    connect(&commands(), &Commands::rulesWanted, this, [this](Name dataSource) {
        whatIfs_->setLost({});
        choose(book_ && dataSource == book_->defaultsKey ? Name() : dataSource);
        emit commands().pageWanted("rules");
    });
    connect(&commands(), &Commands::lossPreviewWanted, this, [this](const std::vector<Name>& servers) {
        whatIfs_->setLost(servers);
        wantsDetails_ = true;
        emit commands().pageWanted("rules");
    });
}

void RulesPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (snapshot->isStandalone && sources().isJoined()) {
        showNotice({"rules",
                    "The rules are the cluster's",
                    "The node gets the segments whose rules name its tier, " +
                        toQt(sources().membership().terms.tier.str()) + ".",
                    {commands().showClusterRules}});
        return;
    }
    if (snapshot->isStandalone) {
        showNotice(
            {"rules",
             "The embedded node has no rules",
             "It serves whatever you load. In a cluster, this page edits the Coordinator's load and drop rules, and "
             "previews a change to them or to the servers.",
             {commands().connectToCluster}});
        return;
    }
    if (!chosen_ && snapshot->usedSegments.state != Freshness::State::kLoading)
        chosen_ = snapshot->dataSources.empty() ? Name() : snapshot->dataSources.front().name;
    TierSizes tiers;
    for (const ServerState& server : snapshot->servers) {
        if (server.role == ServerRole::kHistorical) ++tiers[server.tier];
    }
    editor_->setTiers(std::move(tiers));

    // On a huge cluster a look takes a second, so news may use only a small share of the time.
    const std::tuple news(snapshot->segmentsRevision, snapshot->servers.size(),
                          sources().connection()->evidence().numClears());
    const bool isUrgent = std::get<2>(news) != std::get<2>(seen_) || (!draft() && !problem_);
    const double pause = news != seen_ ? 5 * lookMillis_ : std::max<double>(kLookPeriod, 30 * lookMillis_);
    if (chosen_ && !job_.isRunning() && !pauseInTyping_.isActive() &&
        (isUrgent || sinceLook_.elapsedMillis() >= pause)) {
        seen_ = news;
        look();
    }

    if (draft()) {
        refreshPicker(*snapshot);
        showContent();
    } else if (problem_) {
        showNotice({"warning",
                    "The rules are not known",
                    sentence(problem_->message) + "\nHenge keeps trying.",
                    {},
                    Tone::kWarning});
    } else {
        showNotice(
            {"waiting", "Reading the rules…", "Henge is asking the Coordinator for its rules and its used segments."});
    }
}

void RulesPage::forgetSource() {
    chosen_.reset();
    book_.reset();
    problem_.reset();
    whatIfs_->setLost({});
    pauseInTyping_.stop();
    job_.cancel();
    forecast_->hide();
    verdict_->hide();
}

RulesPage::Draft* RulesPage::draft() {
    const auto found = chosen_ && book_ ? drafts_.find({sources().title(), *chosen_}) : drafts_.end();
    return found == drafts_.end() ? nullptr : &found->second;
}

void RulesPage::choose(Name dataSource) {
    if (draft()) draft()->wasReplaced = false;
    chosen_ = dataSource;
    editor_->setWarnings({});
    if (book_) takeRules(book_->of(dataSource.isEmpty() ? book_->defaultsKey : dataSource));
    look();
    refreshSoon();
}

void RulesPage::look() {
    if (!chosen_ || sources().isEmbeddedShown()) return;
    OutlookRequest request{.dataSource = *chosen_, .lookBack = lookBack_};
    std::optional<Error> fault;
    if (draft() && draft()->isEdited()) {
        const auto rules = rulesIn(draft()->text);
        if (rules) request.rules = *rules;
        if (!rules) fault = rules.error();
    }
    const Result<Scenario> whatIfs = whatIfs_->scenario();
    if (whatIfs) request.whatIfs = *whatIfs;
    if (!whatIfs) fault = whatIfs.error();
    const bool hasChange = request.rules || request.whatIfs.changesServers() || request.whatIfs.date;

    job_.start([connection = sources().connection(),
                request](const std::stop_token& stop) { return lookAhead(*connection, request, stop); },
               [this, fault, hasChange, stopwatch = Stopwatch()](Result<Outlook> outlook) {
                   sinceLook_ = {};
                   lookMillis_ = std::min<double>(stopwatch.elapsedMillis(), 2 * kSecond);
                   // A preview of something other than what is typed would mislead.
                   if (outlook && fault) outlook->forecast = tl::make_unexpected(*fault);
                   if (outlook) timeline_->setTimeline(fault ? RuleTimeline() : std::move(outlook->timeline));
                   if (outlook && outlook->forecast) showVerdict(*outlook->forecast, hasChange);
                   takeOutlook(std::move(outlook));
                   refreshSoon();
               });
}

void RulesPage::takeOutlook(Result<Outlook> outlook) {
    problem_ = outlook ? std::nullopt : std::optional(outlook.error());
    const bool hasForecast = outlook && outlook->forecast;
    forecast_->setVisible(hasForecast);

    if (!hasForecast) {
        const Error& error = outlook ? outlook->forecast.error() : outlook.error();
        verdict_->showMessage(Tone::kWarning, "No preview. " + sentence(error.message));
        details_->hide();
        editor_->setWarnings({});
    }
    if (!outlook) return;

    book_ = std::move(outlook->book);
    takeRules(book_->of(outlook->key));

    if (!hasForecast) return;
    editor_->setWarnings(outlook->forecast->warnings);
    forecast_->setForecast(std::move(*outlook->forecast));
    // Once the new parts have been laid out.
    if (std::exchange(wantsDetails_, false)) QTimer::singleShot(150, details_, &QPushButton::click);
}

void RulesPage::takeRules(const std::vector<Rule>& latest) {
    const auto [entry, isNew] = drafts_.try_emplace({sources().title(), *chosen_});
    Draft& mine = entry->second;
    mine.latest = latest;
    if (isNew || mine.hasConflict()) {
        const bool isEdited = !isNew && mine.isEdited();
        const auto typed = rulesIn(mine.text);
        const bool isSaved = isEdited && typed && areRulesStoredAs(jsonOf(*typed), jsonOf(latest));
        if (!isEdited || isSaved) {
            mine.restart();
            mine.wasReplaced = !isNew && !isSaved;
            if (isSaved) pauseInTyping_.start();
        }
    }
    if (editor_->text() != mine.text) editor_->setText(mine.text);
    editor_->setDefaults(chosen_->isEmpty() ? nullptr : &book_->of(book_->defaultsKey));
    refreshDraftState();
}

void RulesPage::showVerdict(const Forecast& forecast, bool hasChange) {
    const bool isWarning = !forecast.fits() || !forecast.unknowns.empty();
    const Tone tone = !forecast.losses.empty() ? Tone::kBad
                      : isWarning              ? Tone::kWarning
                      : hasChange              ? Tone::kGood
                                               : Tone::kPlain;
    details_->setVisible(tone != Tone::kPlain);
    verdict_->showMessage(tone, tone == Tone::kPlain
                                    ? "Edit a rule, or try a what-if, to see what the Coordinator would do."
                                    : toQt(forecast.summary()));
}

void RulesPage::refreshPicker(const ClusterSnapshot& snapshot) {
    if (picker_->view()->isVisible()) return;
    std::set<Name> names{Name(), *chosen_};
    for (const DataSourceSummary& each : snapshot.dataSources) names.insert(each.name);
    for (const auto& [name, rules] : book_->byDataSource) {
        if (name != book_->defaultsKey && !rules.empty()) names.insert(name);
    }
    std::set<Name> edited;
    for (const auto& [key, each] : drafts_) {
        if (key.first == sources().title() && each.isEdited()) edited.insert(*names.insert(key.second).first);
    }
    int index = 0;
    for (const Name name : names) {
        const QString caption =
            (name.isEmpty() ? "Cluster defaults" : toQt(name.str())) + (edited.contains(name) ? " (edited)" : "");
        if (index == picker_->count()) picker_->addItem({});
        picker_->setItemText(index, caption);
        picker_->setItemData(index, toQt(name.str()));
        if (name == chosen_) picker_->setCurrentIndex(index);
        ++index;
    }
    while (picker_->count() > index) picker_->removeItem(index);
}

void RulesPage::refreshDraftState() {
    const Draft& mine = *draft();
    const bool isEdited = mine.isEdited();
    const bool hasConflict = mine.hasConflict();
    revert_->setEnabled(isEdited);
    save_->setEnabled(isEdited && !hasConflict && rulesIn(mine.text));
    takeTheirs_->setVisible(hasConflict);
    keepMine_->setVisible(hasConflict);
    if (hasConflict) {
        std::vector<std::string> names;
        names.reserve(mine.latest.size());
        for (const Rule& rule : mine.latest) names.push_back(rule.name());
        conflict_->showMessage(Tone::kWarning,
                               "Someone changed these rules while you edited them. The cluster now has " +
                                   sentence(names.empty() ? "none" : listed(names)));
    } else if (mine.wasReplaced) {
        conflict_->showMessage(Tone::kPlain, "These rules have changed in the cluster. This is the new list.");
    } else {
        conflict_->hide();
    }
}

void RulesPage::revert() {
    draft()->restart();
    choose(*chosen_);
}

void RulesPage::save() {
    if (const auto rules = rulesIn(draft()->text)) {
        emit commands().actionWanted(
            SaveRules{chosen_ -> isEmpty() ? book_->defaultsKey : *chosen_, jsonOf(*rules), jsonOf(draft()->basedOn)});
    }
}

bool RulesPage::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::Close) return Page::eventFilter(watched, event);
    std::vector<std::string> names;
    for (const auto& [key, each] : drafts_) {
        if (each.isEdited()) names.push_back(key.second.isEmpty() ? "the defaults" : key.second.str());
    }
    if (names.empty()) return false;
    auto* dialog =
        new FormDialog("Quit without saving?", toQt("The edited rules of " + listed(names) + " are not saved."),
                       "Discard and quit", this);
    dialog->markDestructive();
    connect(dialog, &QDialog::accepted, this, [this] {
        window()->removeEventFilter(this);
        window()->close();
    });
    dialog->open();
    event->ignore();
    return true;
}

}  // namespace henge
