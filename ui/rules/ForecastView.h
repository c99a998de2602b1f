#pragma once

#include "core/diagnosis/forecast/Forecast.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class Commands;

/// A forecast's details: what is lost first, then what does not fit, and the tiers.
class ForecastView final : public QWidget {
public:
    explicit ForecastView(Commands& commands);

    void setForecast(Forecast forecast);

private:
    void showNotes(const Forecast& forecast);
    void showLosses();
    void copyIds(const std::vector<SegmentFate>& groups);

    std::shared_ptr<const Forecast> forecast_ = std::make_shared<Forecast>();
    Banner* notes_ = new Banner("forecastNotes");
    QVBoxLayout* worstLosses_ = makeColumn(6);
    /// What `worstLosses_` shows, so that it is rebuilt only for a change.
    QStringList worstTexts_;
    ListTable<SegmentFate>* losses_;
    Card* lossCard_;
    ListTable<SegmentFate>* unused_;
    Card* unusedCard_;
    ListTable<Unplaced>* shortfalls_;
    Card* shortfallCard_;
    ListTable<TierOutlook>* tiers_;
    QLabel* workAnyway_ = makeParagraph({}, "muted");
    Job copyJob_;
};

}  // namespace henge
