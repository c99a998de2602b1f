#pragma once

#include "core/base/Result.h"
#include "core/base/TimeZone.h"
#include "core/model/ClusterSnapshot.h"
#include "ui/widgets/Controls.h"

class QLineEdit;
class QStringListModel;

namespace henge {

/// What to explain, as it was typed.
struct TypedQuestion {
    /// A segment's id, or a datasource.
    QString subject;
    QString when;
    /// Empty keeps the zone that is chosen.
    QString zone;

    bool operator==(const TypedQuestion&) const = default;
};

struct ExplainRequest {
    TypedQuestion typed;
    /// Empty for a range, which the rest describes.
    std::string segment;
    Name dataSource;
    Interval interval;
    TimeZone zone;
};

/// Takes a segment's id, or a datasource and a time, and says while the user types how it reads them.
class ExplainForm final : public QWidget {
    Q_OBJECT

public:
    ExplainForm();

    /// For the datasources' names and spans.
    void setSnapshot(const std::shared_ptr<const ClusterSnapshot>& snapshot);
    /// "yesterday" counts back from it.
    void setPastMoment(std::optional<Millis> moment) { pastMoment_ = moment; }
    void fill(const TypedQuestion& question);

    /// Fails with a sentence that says what to type.
    Result<ExplainRequest> request() const;
    /// Emits `submitted`, or marks what is wrong.
    void submit();

signals:
    void submitted(const henge::ExplainRequest& request);

private:
    std::string subject() const;
    const DataSourceSummary* findDataSource() const;
    std::optional<std::string> suggestion() const;
    bool holdsSegmentId() const;
    void refreshReading();

    QLineEdit* subject_;
    QLineEdit* when_;
    QComboBox* zone_;
    QStringListModel* names_;
    QLabel* reading_ = makeParagraph({}, "muted");
    std::optional<Millis> pastMoment_;
    std::vector<DataSourceSummary> dataSources_;
    /// Half-typed text is no fault until the user submits it.
    bool wasRefused_ = false;
};

}  // namespace henge
