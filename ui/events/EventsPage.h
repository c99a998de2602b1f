#pragma once

#include "ui/base/Page.h"
#include "ui/charts/Chart.h"
#include "ui/events/EventViews.h"
#include "ui/events/Scrubber.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"

namespace henge {

class EventsPage final : public Page {
public:
    explicit EventsPage(const PageContext& context);

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    JournalFilter wantedFilter() const;
    void startSearch();
    void showSearch();
    void scrollToMoment();
    void showSelectedMoment();
    void save(const Path& target);

    QLineEdit* words_;
    QComboBox* group_;
    QPushButton* showMoment_ = makeButton("Show this moment", {}, "chip");
    Banner* message_ = new Banner("historyMessage");
    Chart* chart_ = new Chart;
    Card* chartCard_ = new Card("History", chart_);
    Scrubber* scrubber_;
    ListTable<JournalEntry>* table_ = makeEventTable();
    Card* tableCard_ = new Card("Events", table_);

    /// Null until the first search of this history has ended.
    std::shared_ptr<const JournalSearch> search_;
    uint64_t historySerial_ = 0;
    JournalFilter searchedFor_;
    Stopwatch sinceSearch_;
    std::optional<Error> problem_;
    std::optional<Millis> scrolledTo_;
    Job searchJob_;
    Job saveJob_;
};

}  // namespace henge
