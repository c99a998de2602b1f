#include "ui/actions/DrainPanel.h"

#include <QProgressBar>
#include <array>
#include "core/base/Units.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

using State = DrainStatus::State;

Tone toneOf(State state) {
    constexpr std::array kTones{Tone::kBusy, Tone::kWarning, Tone::kWarning, Tone::kGood, Tone::kPlain, Tone::kWarning};
    return kTones[static_cast<size_t>(state)];
}

QWidget* makeStatusRow(const DrainStatus& status) {
    auto* name = new ElidedLabel("strong", Qt::ElideMiddle);
    name->setText(toQt(status.server.str()));
    QHBoxLayout* title = makeRow();
    title->addWidget(new IconView(18, toneIcon(toneOf(status.state))));
    title->addWidget(name, 1);
    QVBoxLayout* column = makeColumn(6);
    column->addLayout(title);
    if (status.left) {
        auto* bar = new QProgressBar;
        bar->setTextVisible(false);
        bar->setRange(0, static_cast<int>(std::max<int64_t>(status.numAtStart, 1)));
        bar->setValue(bar->maximum() - static_cast<int>(status.left->numSegments));
        column->addWidget(bar);
    }
    column->addWidget(makeParagraph(toQt(status.text)));
    return wrapLayout(column);
}

}  // namespace

DrainPanel::DrainPanel(std::shared_ptr<Connection> connection, QWidget* parent)
    : QDialog(parent), connection_(std::move(connection)) {
    setObjectName("drainPanel");
    setWindowTitle("Drain");
    QHBoxLayout* buttons = makeRow();
    buttons->addWidget(cancel_);
    buttons->addStretch();
    buttons->addWidget(close_);
    cancel_->setAutoDefault(false);
    close_->setFocus();
    QVBoxLayout* content = makeColumn();
    content->addLayout(rows_);
    content->addStretch();
    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->setContentsMargins(22, 20, 22, 18);
    column->addWidget(makeParagraph("Drains in the cluster " + toQt(connection_->title()), "heading"));
    column->addWidget(makeScrolling(wrapLayout(content)), 1);
    column->addLayout(buttons);

    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &DrainPanel::look);
    connect(cancel_, &QPushButton::clicked, this, [this] { emit cancelWanted(listedServers()); });
    connect(close_, &QPushButton::clicked, this,
            [this] { std::ranges::all_of(statuses_, &DrainStatus::isFinal) ? deleteLater() : hide(); });
}

void DrainPanel::follow(const std::vector<Name>& servers) {
    if (servers.empty()) return;
    std::erase_if(statuses_, [&](const DrainStatus& each) {
        return each.state == State::kCancelled || std::ranges::count(servers, each.server) > 0;
    });
    for (const Name server : servers)
        statuses_.push_back({.server = server, .state = State::kDraining, .text = "Looking…"});
    std::vector<Name> all;
    std::ranges::transform(statuses_, std::back_inserter(all), &DrainStatus::server);
    watch_ = std::make_shared<DrainWatch>(all);
    const int line = fontMetrics().height();
    resize(28 * line, (8 + 6 * std::min(static_cast<int>(all.size()), 4)) * line);
    // Over the corner of the window, above the button that brings it back.
    move(parentWidget()->mapToGlobal(parentWidget()->rect().bottomRight() -
                                     QPoint(width() + line, height() + 4 * line)));
    showStatuses();
    look();
}

void DrainPanel::poll() {
    if (!watch_) return;
    if (isHidden() && listedServers().empty()) return deleteLater();
    if (numClears_ == connection_->evidence().numClears()) return;
    for (DrainStatus& each : statuses_) {
        if (each.state == State::kSafeToTerminate)
            each = {.server = each.server, .state = State::kDraining, .text = "Looking…"};
    }
    showStatuses();
    look();
}

void DrainPanel::look() {
    pause_.stop();
    numClears_ = connection_->evidence().numClears();
    job_.start([watch = watch_,
                connection = connection_](const std::stop_token& stop) { return watch->look(*connection, stop); },
               [this](Result<std::vector<DrainStatus>> statuses) {
                   if (statuses) {
                       statuses_ = std::move(*statuses);
                   } else {
                       for (DrainStatus& each : statuses_)
                           each = {.server = each.server, .text = statuses.error().message};
                   }
                   showStatuses();
                   // "Safe" must be taken back if someone ends the drain, so it never stops looking.
                   const bool isSettled = std::ranges::all_of(statuses_, &DrainStatus::isFinal);
                   pause_.start(static_cast<int>((isSettled ? 5 : 1) * DrainWatch::kPause));
               });
}

std::vector<Name> DrainPanel::listedServers() const {
    std::vector<Name> servers;
    for (const DrainStatus& status : statuses_) {
        if (status.state != State::kCancelled) servers.push_back(status.server);
    }
    return servers;
}

void DrainPanel::showStatuses() {
    setUpdatesEnabled(false);
    clearLayout(*rows_);
    for (const DrainStatus& status : statuses_) {
        QWidget* row = makeStatusRow(status);
        rows_->addWidget(row);
        row->show();
    }
    setUpdatesEnabled(true);
    cancel_->setEnabled(!listedServers().empty());
    close_->setText(std::ranges::all_of(statuses_, &DrainStatus::isFinal) ? "Close" : "Hide");
}

QString DrainPanel::summary() const {
    const auto count = [this](State state) { return std::ranges::count(statuses_, state, &DrainStatus::state); };
    if (count(State::kSafeToTerminate) == std::ssize(statuses_)) return "Drained: safe to terminate";
    if (count(State::kStuck) > 0) return "Drain is stuck";
    if (count(State::kUnknown) > 0) return "Drain cannot be read";
    if (count(State::kDraining) == 0)
        return count(State::kCancelled) > 0 ? "Drain was cancelled" : "A draining server has left";
    int64_t numLeft = 0;
    for (const DrainStatus& status : statuses_) numLeft += status.left ? status.left->numSegments : 0;
    return numLeft == 0 ? "Draining" : toQt("Draining: " + formatCount(numLeft) + " left");
}

}  // namespace henge
