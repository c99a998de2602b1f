#include "ui/actions/ActionForm.h"

#include <QComboBox>
#include <QCompleter>
#include <QGridLayout>
#include <QLineEdit>
#include <array>
#include <set>
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

std::vector<const ServerState*> historicalsOf(const ClusterSnapshot& snapshot) {
    std::vector<const ServerState*> servers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical) servers.push_back(&server);
    }
    return servers;
}

std::vector<const ServerState*> holdersOf(const std::vector<SegmentId>& segments, const ClusterSnapshot& snapshot) {
    std::set<Name> names;
    for (const SegmentId& id : segments) {
        if (const SegmentRow* row = snapshot.segments.find(id)) names.insert(row->servers.begin(), row->servers.end());
    }
    std::vector<const ServerState*> servers = historicalsOf(snapshot);
    std::erase_if(servers, [&](const ServerState* server) { return !names.contains(server->name); });
    return servers;
}

std::string textOf(const QLineEdit* field) { return field->text().trimmed().toStdString(); }

}  // namespace

ActionForm::ActionForm(Action action, const ClusterSnapshot& snapshot)
    : action_(std::move(action)), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(kGap);
    grid_->setVerticalSpacing(4);
    const auto* load = std::get_if<LoadSegments>(&action_);
    const auto* drop = std::get_if<DropSegments>(&action_);
    const auto* mark = std::get_if<MarkSegments>(&action_);
    const auto* drain = std::get_if<DrainServers>(&action_);
    if (!snapshot.isStandalone) {
        if ((load && load->server.isEmpty()) || (drain && drain->servers.empty()))
            askForServer("Choose…", historicalsOf(snapshot));
        if (drop && drop->server.isEmpty())
            askForServer("Every server that has a copy", holdersOf(drop->segments, snapshot));
        if (mark && mark->segments.empty() && !mark->interval) askForInterval(*mark, snapshot);
    }
    if (grid_->isEmpty()) hide();
}

void ActionForm::add(const QString& name, QWidget* field, int row, int column) {
    if (!focusProxy()) setFocusProxy(field);
    grid_->addWidget(makeLabel(name, "strong"), 2 * row, column);
    grid_->addWidget(field, 2 * row + 1, column);
    grid_->setColumnStretch(column, column == 0 ? 2 : 1);
}

QComboBox* ActionForm::addPicker(const QString& name, int row, int column) {
    QComboBox* picker = makePicker(name, 10);
    connect(picker, &QComboBox::currentIndexChanged, this, &ActionForm::changed);
    add(name, picker, row, column);
    return picker;
}

QLineEdit* ActionForm::addField(const QString& name, const QString& example, int row, int column) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    connect(field, &QLineEdit::textChanged, this, &ActionForm::changed);
    add(name, field, row, column);
    return field;
}

void ActionForm::askForServer(const QString& blank, const std::vector<const ServerState*>& servers) {
    server_ = addPicker("Historical", 0, 0);
    server_->addItem(blank);
    for (const ServerState* server : servers) {
        const std::string room =
            server->inventory.hasData()
                ? ", " + formatBytes(std::max<int64_t>(server->maxBytes - server->served.numBytes, 0)) + " free"
                : "";
        server_->addItem(toQt(fmt::format("{}  ({}{})", server->name.str(), server->tier.str(), room)),
                         toQt(server->name.str()));
    }
}

void ActionForm::askForInterval(const MarkSegments& mark, const ClusterSnapshot& snapshot) {
    // Typed and not picked, since a datasource with no used segment is in no list.
    QStringList names;
    for (const DataSourceSummary& each : snapshot.dataSources) names << toQt(each.name.str());
    dataSource_ = addField("Datasource", names.mid(0, 3).join(", "), 0, 0);
    dataSource_->setCompleter(new QCompleter(names, dataSource_));
    dataSource_->setText(toQt(mark.dataSource.str()));
    usage_ = addPicker("Mark as", 0, 1);
    usage_->addItems({"Unused", "Used"});
    usage_->setCurrentIndex(mark.isUsed ? 1 : 0);
    interval_ = addField("Interval", "yesterday, 2024-03, or 2024-03-01 to 2024-03-05", 1, 0);
    zone_ = addField("Time zone", "UTC", 1, 1);
    if (!mark.dataSource.isEmpty()) setFocusProxy(interval_);
}

QString ActionForm::title() const {
    constexpr std::array<const char*, std::variant_size_v<Action>> kTitles{
        "Load segments", "Drop segments", "Mark segments", "Save rules", "Drain servers", "Coordination"};
    return kTitles[action_.index()];
}

Result<Action> ActionForm::action() const {
    return attempt([&] {
        Action action = action_;
        if (server_) {
            const Name server(server_->currentData().toString().toStdString());
            if (auto* drop = std::get_if<DropSegments>(&action)) {
                drop->server = server;
            } else if (server.isEmpty()) {
                fail(ErrorCode::kCancelled, "Choose a Historical to see what would happen.");
            }
            if (auto* load = std::get_if<LoadSegments>(&action)) load->server = server;
            if (auto* drain = std::get_if<DrainServers>(&action)) drain->servers = {server};
        }
        if (interval_) {
            if (textOf(dataSource_).empty() || textOf(interval_).empty())
                fail(ErrorCode::kCancelled,
                     "Name a datasource and an interval to see what would happen. Only segments wholly inside the "
                     "interval count.");
            const TimeZone zone = parseTypedZone(textOf(zone_).empty() ? "UTC" : textOf(zone_));
            action = MarkSegments{Name(textOf(dataSource_)),
                                  usage_->currentIndex() == 1,
                                  {},
                                  parseTypedRange(textOf(interval_), zone, now())};
        }
        return action;
    });
}

}  // namespace henge
