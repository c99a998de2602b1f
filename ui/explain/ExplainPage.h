#pragma once

#include "ui/base/Job.h"
#include "ui/base/Page.h"
#include "ui/explain/ExplainForm.h"
#include "ui/widgets/Banner.h"

class QScrollArea;

namespace henge {

class Connection;
class Starters;
enum class Probe : uint8_t;

class ExplainPage final : public Page {
public:
    explicit ExplainPage(const PageContext& context);

    /// Fills the form, and submits it once the source has been read.
    void askWhenReady(const TypedQuestion& question);
    void catchUp() override;

private:
    /// What a worker hands back.
    struct Outcome {
        std::function<QWidget*(Commands&)> makeReport;
        std::string text;
        std::vector<Name> probed;
    };
    /// When this changes, the report on show is out of date.
    using Basis = std::tuple<uint64_t, std::optional<Usage>, std::vector<Name>>;

    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void refreshTools();

    void explain(const SegmentId& segment, Probe probe);
    void confirmProbe(const SegmentId& segment);
    void open(const ExplainRequest& request, Probe probe);
    void goBack();
    void look(Probe probe);
    void cancel();
    void finish(const Result<Outcome>& outcome);
    /// Why a look has no result.
    void tell(Tone tone, const QString& text);
    /// Null empties the page.
    void showReport(QWidget* report);
    Basis basis() const;

    static Result<Outcome> investigate(Connection& connection, const ExplainRequest& request, Probe probe,
                                       const std::stop_token& stop);

    ExplainForm* form_ = new ExplainForm;
    ElidedLabel* age_ = new ElidedLabel("muted");
    QPushButton* back_ = makeButton(QString(), "chevron-left");
    QPushButton* again_ = makeButton("Check again", "retry");
    QPushButton* copy_ = makeButton("Copy as text", "copy");
    Banner* progress_ = new Banner("explainProgress");
    Banner* message_ = new Banner("explainMessage");
    Starters* starters_;
    QWidget* startersArea_;
    QScrollArea* report_;

    /// Since `askWhenReady`, until the form is submitted.
    std::optional<Stopwatch> waiting_;
    /// The one on show is the last.
    std::vector<ExplainRequest> history_;
    std::string text_;
    std::optional<Millis> checkedAt_;
    Basis basis_;
    uint64_t historySerial_ = 0;
    bool isProbing_ = false;
    /// That a probe was sent stays on show through later looks at the same segment.
    bool isProbeTold_ = false;
    Stopwatch sinceStart_;
    Job job_;
};

}  // namespace henge
