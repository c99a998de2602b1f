#include "ui/caches/PageCacheStatus.h"

#include <atomic>
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

PageCacheStatus::PageCacheStatus(const PageContext& context) : context_(context) {
    QHBoxLayout* row = makeRow(6);
    row->addWidget(text_);
    row->addWidget(stop_);
    setLayout(row);
    hide();
    fadeClock_.setSingleShot(true);
    fadeClock_.setInterval(8 * kSecond);

    connect(&fadeClock_, &QTimer::timeout, this, &QWidget::hide);
    connect(stop_, &QPushButton::clicked, this, [this] { stopWork_.request_stop(); });
    connect(&context.commands, &Commands::pageCacheChangeWanted, this, &PageCacheStatus::begin);
    // The work would keep the cache of a node that has left locked.
    connect(&context.sources, &Sources::membershipChanged, this, [this] {
        if (context_.sources.membership().stage == MemberStatus::Stage::kLeaving) stopWork_.request_stop();
    });
}

void PageCacheStatus::begin(PageCacheChange change, const std::vector<SegmentId>& ids) {
    const auto node = context_.sources.node();
    if (!node) return;
    std::exchange(stopWork_, {}).request_stop();
    const auto numDone = std::make_shared<std::atomic<int64_t>>(0);
    job_.start(
        [node, change, ids, numDone, stop = stopWork_.get_token()](const std::stop_token&) {
            return changePageCache(*node, change, ids, stop, [&](int64_t count) { *numDone = count; });
        },
        [this](const Result<PageCacheOutcome>& outcome) { showOutcome(outcome); });

    const auto showProgress = [this, change, numDone, numTotal = std::ssize(ids)] {
        text_->setText(toQt(fmt::format("{}: {} of {}", change == PageCacheChange::kWarm ? "Warming" : "Evicting",
                                        formatCount(*numDone), countOf(numTotal, "segment"))));
    };
    progressClock_.disconnect();
    connect(&progressClock_, &QTimer::timeout, this, showProgress);
    progressClock_.start(100);
    fadeClock_.stop();
    showProgress();
    stop_->show();
    show();
}

void PageCacheStatus::showOutcome(const Result<PageCacheOutcome>& outcome) {
    progressClock_.stop();
    stop_->hide();
    emit context_.commands.pageCacheChanged();
    if (outcome) {
        text_->setText(toQt(outcome->text));
        fadeClock_.start();
    } else {
        hide();
        emit context_.sources.faultOccurred(sentence(outcome.error().message));
    }
}

}  // namespace henge
