#include "ui/caches/PageCacheView.h"

#include <QLineEdit>
#include <QScrollBar>
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

constexpr double kMillisBetweenSurveys = 900;
/// The share of one core that goes into the segments off the screen, until each has been seen and afterwards.
constexpr double kEagerShare = 0.25;
constexpr double kIdleShare = 0.02;
constexpr double kLeastSurveyMillis = 20;
constexpr size_t kMaxTimings = 100;

}  // namespace

PageCacheView::PageCacheView(const PageContext& context, Figure* total)
    : context_(context), total_(total), filter_(makeFilterField(this, "Filter by id or date (Ctrl+F)")) {
    layOut();
    forget();
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        segments_->scrollToTop();
        segments_->rows().setFilter(text.toStdString());
    });
    connect(&segments_->rows(), &TableModel::rearranged, this, &PageCacheView::preselect);
    connect(segments_, &DataTable::selectionRenewed, this, &PageCacheView::followSelection);
    connect(segments_->verticalScrollBar(), &QScrollBar::actionTriggered, this, &PageCacheView::hurry,
            Qt::QueuedConnection);
    connect(warm_, &QPushButton::clicked, this, [this] { change(PageCacheChange::kWarm); });
    connect(evict_, &QPushButton::clicked, this, [this] { change(PageCacheChange::kEvict); });
    connect(time_, &QPushButton::clicked, this, &PageCacheView::timeChosen);
    connect(&context.commands, &Commands::pageCacheChanged, this, [this] {
        isAllOverdue_ = true;
        hurry();
    });
}

void PageCacheView::layOut() {
    filter_->setAccessibleName("Filter the cache");
    warm_->setToolTip("Read the selected segments into RAM");
    evict_->setToolTip("Take the selected segments out of RAM, with their hot columns. They stay on disk");
    time_->setToolTip("Time a topN over the selected segment that sums its metrics");
    QHBoxLayout* tools = makeRow();
    tools->addWidget(filter_, 100);
    tools->addStretch(1);
    for (QWidget* tool : {warm_, evict_, time_}) tools->addWidget(tool);

    segments_->setSpareColumns({"Size"});
    timingTable_->setPlaceholder(
        "To compare disk with RAM: Evict, then time a query. Evict, Warm, then time it again.");
    auto* timingCard = new Card("Timings", timingTable_);
    timingCard->setNote("The same query over one segment, beside what was in RAM then");
    for (QWidget* table : std::initializer_list<QWidget*>{segments_, columns_, timingTable_})
        table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QHBoxLayout* tables = makeEvenRow({segmentCard_, columnCard_});
    tables->setStretch(0, 6);
    tables->setStretch(1, 5);
    QVBoxLayout* column = makeColumn();
    column->addLayout(tools);
    column->addLayout(tables, 4);
    column->addWidget(timingCard, 3);
    setLayout(column);
    setFocusProxy(segments_);
}

void PageCacheView::forget() {
    for (Job* job : {&surveyJob_, &columnJob_, &timingJob_}) job->cancel();
    survey_ = std::make_shared<ResidencySurvey>();
    isHurried_ = true;
    timings_.clear();
    filter_->clear();
    total_->setValue("–", "Measuring…");
    segments_->setPlaceholder("Measuring…");
    segmentCard_->setNote({});
    followSelection();
}

void PageCacheView::poll() {
    const bool hasNewSegments = context_.sources.snapshot()->segmentsRevision != survey_->snapshot->segmentsRevision;
    if (isHurried_ || hasNewSegments || sinceSurvey_.elapsedMillis() >= kMillisBetweenSurveys) survey();
}

void PageCacheView::hurry() {
    isHurried_ = true;
    if (isVisible()) survey();
}

void PageCacheView::survey() {
    const auto node = context_.sources.embedded();
    if (!node || surveyJob_.isRunning()) return;
    isHurried_ = false;
    std::vector<int> onScreen;
    const int bottom = segments_->viewport()->height();
    for (int row = std::max(segments_->rowAt(0), 0);
         row < segments_->rows().rowCount() && segments_->rowViewportPosition(row) < bottom; ++row)
        onScreen.push_back(segments_->rows().sourceRow(row));

    const bool isAllOverdue = std::exchange(isAllOverdue_, false);
    const double rest = std::min<double>(std::exchange(sinceSurvey_, {}).elapsedMillis(), kSecond);
    const double maxMillis = std::max(rest * (survey_->numOverdue > 0 ? kEagerShare : kIdleShare), kLeastSurveyMillis);
    surveyJob_.start(
        [node, before = survey_, watched = idsOf(onScreen), maxMillis, isAllOverdue](const std::stop_token&) {
            auto after = std::make_shared<ResidencySurvey>(continueSurvey(*node, *before, watched, maxMillis));
            if (isAllOverdue) after->numOverdue = after->bySegment.size();
            return after;
        },
        [this](std::shared_ptr<const ResidencySurvey> after) { showSurvey(std::move(after)); });
    if (!columnJob_.isRunning()) measureChosen();
}

void PageCacheView::showSurvey(std::shared_ptr<const ResidencySurvey> survey) {
    survey_ = std::move(survey);
    segments_->rows().setRows(std::make_shared<ResidencyRows>(survey_));
    const int64_t numSegments = std::ssize(survey_->bySegment);
    const Residency& total = survey_->total;
    const bool isWhole = survey_->numMeasured == numSegments;
    total_->setValue(toQt(formatBytes(total.numResidentBytes)), numSegments == 0 ? "Nothing is held"
                                                                : isWhole
                                                                    ? fillText(total.numResidentBytes, total.numBytes)
                                                                    : "of those measured");
    segmentCard_->setNote(
        toQt(isWhole ? formatCount(numSegments) + " in the cache"
                     : formatCount(survey_->numMeasured) + " of " + formatCount(numSegments) + " measured"));
    segments_->setPlaceholder(numSegments == 0 ? "The cache holds no segment yet." : "No segment matches the filter.");
    if (isHurried_) hurry();
}

std::vector<SegmentId> PageCacheView::idsOf(const std::vector<int>& sourceRows) const {
    std::vector<SegmentId> ids;
    ids.reserve(sourceRows.size());
    for (const int row : sourceRows)
        ids.push_back(static_cast<const ResidencyRows&>(*segments_->rows().shownRows()).idAt(row));
    return ids;
}

/// Until the user has chosen, the choice stays on the top row, or segments that arrive would push it out of sight.
void PageCacheView::preselect() {
    const bool isUntouched = chosen_ && chosen_ == preselected_ && segments_->rowAt(0) <= 0;
    if (segments_->rows().rowCount() == 0 || (segments_->numSelected() > 0 && !isUntouched)) return;
    const int row = std::max(segments_->rowAt(0), 0);
    preselected_ = idsOf({segments_->rows().sourceRow(row)}).front();
    segments_->selectRow(row);
}

void PageCacheView::followSelection() {
    const int numSelected = segments_->numSelected();
    warm_->setEnabled(numSelected > 0);
    evict_->setEnabled(numSelected > 0);
    time_->setEnabled(numSelected == 1 && !timingJob_.isRunning());
    const auto chosen = numSelected == 1 ? std::optional(idsOf(segments_->selectedSourceRows()).front()) : std::nullopt;
    if (std::exchange(chosen_, chosen) != chosen || !chosen) measureChosen();
}

void PageCacheView::measureChosen() {
    const auto node = context_.sources.embedded();
    const auto showNone = [this](const QString& why) {
        columns_->setPlaceholder(why);
        columns_->setItems(std::vector<ColumnResidency>());
    };
    columnCard_->setNote(chosen_ ? segmentCell(*chosen_).text : QString());
    if (!node || !chosen_) {
        columnJob_.cancel();
        return showNone("Select one segment to see its columns.");
    }
    columnJob_.start([node, id = *chosen_](const std::stop_token&) { return measureColumns(*node, id); },
                     [this, showNone](Result<std::vector<ColumnResidency>> columns) {
                         if (!columns) return showNone(sentence(columns.error().message));
                         columns_->setPlaceholder("A tombstone has no columns.");
                         columns_->setItems(std::move(*columns));
                     });
}

void PageCacheView::change(PageCacheChange change) {
    preselected_.reset();
    if (chosen_) segments_->scrollTo(segments_->currentIndex());
    emit context_.commands.pageCacheChangeWanted(change, idsOf(segments_->selectedSourceRows()));
}

void PageCacheView::timeChosen() {
    const auto node = context_.sources.embedded();
    if (!node || !chosen_) return;
    preselected_.reset();
    timingJob_.start(
        [node, id = *chosen_](const std::stop_token& stop) { return timeSegment(*node, id, stop); },
        [this](const Result<TimedQuery>& timing) {
            followSelection();
            if (!timing)
                return emit context_.sources.faultOccurred("The query failed. " + sentence(timing.error().message));
            if (timings_.size() == kMaxTimings) timings_.erase(timings_.begin());
            timings_.push_back(*timing);
            timingTable_->setItems(timings_);
            hurry();
        });
    followSelection();
}

}  // namespace henge
