#include "ui/overview/HealthCard.h"

#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/overview/FindingRow.h"

namespace henge {

namespace {

using enum Finding::Severity;

/// So that the rest of the overview stays in sight.
constexpr int64_t kMaxRowsAtFirst = 5;

/// "2 problems and 1 warning"
QString tallyOf(const std::vector<Checkup::Line>& findings) {
    std::vector<std::string> parts;
    for (const auto& [severity, noun] :
         {std::pair{kProblem, "problem"}, {kWarning, "warning"}, {kUnknown, "unknown"}}) {
        if (const int64_t count = std::ranges::count(findings, severity, &Finding::severity); count > 0)
            parts.push_back(countOf(count, noun));
    }
    return toQt(listed(parts));
}

}  // namespace

HealthCard::HealthCard(Commands& commands) : commands_(commands) {
    setObjectName("card");
    QVBoxLayout* words = makeColumn(2);
    words->addWidget(title_);
    words->addWidget(detail_);
    QHBoxLayout* summary = makeRow(kGap);
    summary->addWidget(icon_);
    summary->addLayout(words, 1);
    summary->addWidget(more_);
    QVBoxLayout* column = makeColumn(8);
    column->setContentsMargins(14, 12, 14, 12);
    column->addLayout(summary);
    column->addLayout(lines_);
    setLayout(column);
    connect(more_, &QPushButton::clicked, this, [this] {
        showsAll_ = !showsAll_;
        refreshFolding();
    });
    showCheckup(std::nullopt);
}

void HealthCard::showCheckup(const std::optional<Result<Checkup>>& checkup) {
    if (!checkup || !*checkup) {
        showFindings({});
        if (checkup) {
            showSummary(Tone::kWarning, "The check failed",
                        sentence(checkup->error().message) + " Henge keeps trying.");
        } else {
            showSummary(Tone::kBusy, "Checking…", "Henge is gathering the evidence.");
        }
        return;
    }
    const Checkup& result = **checkup;
    showFindings(result.findings);
    if (numFaults_ > 0) {
        showSummary(toneOf(result.findings.front().severity), tallyOf(result.findings),
                    result.isSettled ? "Click a line for its evidence and its fix."
                                     : "There may be more: some servers have not answered yet.");
    } else if (!result.isSettled) {
        showSummary(Tone::kBusy, "Still reading…", "Some servers have not answered yet.");
    } else {
        showSummary(Tone::kGood, "All is well",
                    result.hasSegments ? "Every segment that should be served is served."
                                       : "Every server answers. There are no segments yet.");
    }
}

void HealthCard::showSummary(Tone tone, const QString& title, const QString& detail) {
    icon_->setIcon(toneIcon(tone));
    title_->setText(title);
    detail_->setText(detail);
}

void HealthCard::showFindings(const std::vector<Checkup::Line>& findings) {
    std::vector<const Checkup::Line*> sorted;
    sorted.reserve(findings.size());
    for (const Checkup::Line& finding : findings) sorted.push_back(&finding);
    numFaults_ =
        std::ranges::stable_partition(sorted, [](const Checkup::Line* each) { return each->severity != kNote; })
            .begin() -
        sorted.begin();

    std::map<Key, FindingRow*> before = std::exchange(rows_, {});
    order_.clear();
    for (const Checkup::Line* finding : sorted) {
        Key key{finding->cause.kind, finding->cause.place, 0};
        while (rows_.contains(key)) ++std::get<int>(key);
        auto kept = before.extract(key);
        FindingRow* row = kept ? kept.mapped() : new FindingRow(commands_);
        if (const auto place = static_cast<int>(order_.size()); lines_->indexOf(row) != place) {
            lines_->removeWidget(row);
            lines_->insertWidget(place, row);
        }
        row->setFinding(*finding);
        rows_[key] = row;
        order_.push_back(row);
    }
    for (const auto& [key, row] : before) {
        lines_->removeWidget(row);
        row->hide();
        row->deleteLater();
    }
    refreshFolding();
}

void HealthCard::refreshFolding() {
    const int64_t numAtFirst = std::min(numFaults_, kMaxRowsAtFirst);
    // One that the user is reading stays, even if others overtake it.
    for (int64_t index = 0; index < std::ssize(order_); ++index)
        order_[index]->setVisible(showsAll_ || index < numAtFirst || order_[index]->isUnfolded());
    std::vector<std::string> rest;
    if (numFaults_ > numAtFirst) rest.push_back(formatCount(numFaults_ - numAtFirst) + " more");
    if (std::ssize(order_) > numFaults_) rest.push_back(countOf(std::ssize(order_) - numFaults_, "note"));
    more_->setVisible(!rest.empty());
    more_->setText(showsAll_ ? "Show less" : "Show " + toQt(listed(rest)));
}

}  // namespace henge
