#pragma once

#include "ui/base/Page.h"
#include "ui/charts/Chart.h"
#include "ui/overview/HealthCard.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class OverviewPage final : public Page {
public:
    explicit OverviewPage(const PageContext& context);

    void catchUp() override;

    struct DataSourceLine : DataSourceSummary {
        int64_t numBytesOfAll = 0;
        bool isFullyKnown = false;
    };

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void showDataSourceMenu(const QPoint& position);
    void refreshVolume(const std::shared_ptr<const ClusterSnapshot>& snapshot);
    void refreshFigures(const ClusterSnapshot& snapshot);
    void refreshDataSources(const ClusterSnapshot& snapshot);

    QWidget* welcome_;
    QWidget* summary_;
    HealthCard* health_;
    Figure* segments_ = new Figure("Segments");
    Figure* disk_ = new Figure("On disk");
    Figure* queue_ = new Figure("In the queues");
    Figure* latency_ = new Figure("Median test query");
    ListTable<DataSourceLine>* dataSources_;
    ListTable<Activity>* activity_;
    Chart* volume_ = new Chart;
    Card* volumeCard_ = new Card("Data by time", volume_);
    std::optional<uint64_t> volumeRevision_;
    Job volumeJob_;
    Watch<Checkup> doctor_{takeCheckup, [this] { health_->showCheckup(doctor_.latest()); }};
};

}  // namespace henge
