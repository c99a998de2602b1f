#include "ui/rules/WhatIfBar.h"

#include <QLineEdit>
#include <QMenu>

#include "core/base/Units.h"
#include "core/diagnosis/forecast/TypedScenario.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

namespace {

class AddDialog final : public FormDialog {
public:
    AddDialog(std::function<void(const AddedServers&)> onAdd, QWidget* parent)
        : FormDialog("Add servers to the preview", "Nothing changes in the cluster.", "Add", parent),
          onAdd_(std::move(onAdd)) {}

    void accept() override {
        const QString text = tier_->text() + ":" + count_->text() + ":" + size_->text().remove(' ');
        const Result<AddedServers> servers = attempt([&] { return parseAddedServers(text.toStdString()); });
        if (!servers || servers->count < 1)
            return showFault("Give a tier's name, a number from 1, and a size such as 500 GiB.");
        onAdd_(*servers);
        FormDialog::accept();
    }

private:
    std::function<void(const AddedServers&)> onAdd_;
    QLineEdit* tier_ = addField("Tier", {}, "cold");
    QLineEdit* count_ = addField("Servers", "1", "2");
    QLineEdit* size_ = addField("Size of each", {}, "500 GiB");
};

std::map<Name, std::vector<Name>> historicalsByTier(const ClusterSnapshot& snapshot) {
    std::map<Name, std::vector<Name>> tiers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical) tiers[server.tier].push_back(server.name);
    }
    return tiers;
}

QString namesOf(const std::vector<Name>& servers) {
    std::vector<std::string> names;
    names.reserve(servers.size());
    for (const Name server : servers) names.push_back(server.str());
    return toQt(listed(names));
}

}  // namespace

WhatIfBar::WhatIfBar(const Sources& sources) : sources_(sources), date_(new QLineEdit) {
    date_->setAccessibleName("Date");
    date_->setPlaceholderText("Later: in 3 months");
    date_->setToolTip("A date in UTC, such as 2031-01-31, or a time from now");
    date_->setMaximumWidth(fontMetrics().height() * 10);
    auto* tiers = new QMenu(this);
    connect(tiers, &QMenu::aboutToShow, this, [this, tiers] { fillTierMenu(*tiers); });

    QHBoxLayout* row = makeRow();
    row->addWidget(makeLabel("What if", "heading"));
    row->addSpacing(4);
    row->addWidget(makeServerMenu("Lose", scenario_.lost));
    row->addWidget(makeServerMenu("Drain", scenario_.drained));
    row->addWidget(makeMenuButton("Add", {}, tiers));
    row->addWidget(date_, 100);
    row->addStretch(1);
    row->addWidget(clear_);
    QVBoxLayout* column = makeColumn(6);
    column->setContentsMargins(10, 6, 6, 6);
    column->addLayout(row);
    column->addWidget(summary_);
    setLayout(column);

    connect(date_, &QLineEdit::textChanged, this, &WhatIfBar::takeChange);
    connect(clear_, &QPushButton::clicked, this, [this] { setLost({}); });
    takeChange();
}

Result<Scenario> WhatIfBar::scenario() const {
    return attempt([&] {
        Scenario scenario = scenario_;
        if (!date_->text().trimmed().isEmpty()) scenario.date = parseComingDate(date_->text().toStdString(), now());
        return scenario;
    });
}

void WhatIfBar::setLost(std::vector<Name> servers) {
    scenario_ = {.lost = std::move(servers)};
    date_->clear();
    takeChange();
}

QPushButton* WhatIfBar::makeServerMenu(const QString& text, std::vector<Name>& chosen) {
    auto* menu = new QMenu(this);
    menu->setObjectName(text.toLower() + "Menu");
    const auto addChoice = [this, &chosen](QMenu* parent, const QString& caption, const std::vector<Name>& servers) {
        QAction* action = parent->addAction(plainCaption(caption), this, [this, &chosen, servers](bool isChosen) {
            for (const Name server : servers) {
                std::erase(chosen, server);
                if (isChosen) chosen.push_back(server);
            }
            takeChange();
        });
        action->setCheckable(true);
        action->setChecked(
            std::ranges::all_of(servers, [&](Name server) { return std::ranges::count(chosen, server) > 0; }));
    };
    connect(menu, &QMenu::aboutToShow, this, [this, menu, addChoice] {
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        menu->clear();
        const auto snapshot = sources_.snapshot();
        for (const auto& [tier, servers] : historicalsByTier(*snapshot)) {
            QMenu* parent = snapshot->servers.size() > 24 ? menu->addMenu(plainCaption(toQt(tier.str()))) : menu;
            if (parent == menu) menu->addSeparator();
            for (const Name server : servers) addChoice(parent, toQt(server.str() + " · " + tier.str()), {server});
            if (servers.size() > 1) addChoice(parent, "All of " + toQt(tier.str()), servers);
        }
        if (menu->isEmpty()) menu->addAction("The cluster has no Historical")->setEnabled(false);
    });
    return makeMenuButton(text, {}, menu);
}

void WhatIfBar::fillTierMenu(QMenu& menu) {
    menu.clear();
    for (const auto& each : historicalsByTier(*sources_.snapshot())) {
        const Name tier = each.first;
        menu.addAction(plainCaption("One more in " + toQt(tier.str())), this, [this, tier] { add({tier}); });
    }
    menu.addAction("Another tier or size…", this,
                   [this] { (new AddDialog([this](const AddedServers& servers) { add(servers); }, this))->open(); });
}

void WhatIfBar::add(const AddedServers& servers) {
    const auto alike = std::ranges::find_if(scenario_.added, [&](const AddedServers& each) {
        return each.tier == servers.tier && each.maxBytes == servers.maxBytes;
    });
    if (alike == scenario_.added.end()) {
        scenario_.added.push_back(servers);
    } else {
        alike->count = std::min(alike->count, Scenario::kMaxAdded) + std::min(servers.count, Scenario::kMaxAdded);
    }
    takeChange();
}

void WhatIfBar::takeChange() {
    QStringList parts;
    if (!scenario_.lost.empty()) parts << "Lose " + namesOf(scenario_.lost) + ".";
    if (!scenario_.drained.empty()) parts << "Drain " + namesOf(scenario_.drained) + ".";
    for (const AddedServers& each : scenario_.added) {
        const std::string size = each.maxBytes ? " of " + formatBytes(*each.maxBytes) : "";
        parts << toQt(fmt::format("Add {}{} to {}.", countOf(each.count, "server"), size, each.tier.str()));
    }
    if (const auto date = scenario().value_or(Scenario()).date)
        parts << "Wait until " + toQt(formatBriefTime(*date / kMinute * kMinute)) + " UTC.";
    summary_->setText(parts.join(' '));
    summary_->setVisible(!parts.isEmpty());
    clear_->setVisible(!parts.isEmpty() || !date_->text().isEmpty());
    emit changed();
}

}  // namespace henge
