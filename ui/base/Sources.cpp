#include "ui/base/Sources.h"

#include <atomic>

#include "core/operations/Investigation.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

/// Closing a connection waits for its threads, so whoever lets go of it last leaves that to a worker.
template <class T>
std::shared_ptr<T> closedOnWorker(std::unique_ptr<T> connection) {
    return {connection.release(), [](T* unwanted) { runOnWorker([unwanted] { delete unwanted; }); }};
}

Result<DynamicConfig> readCoordination(Connection& connection, const std::stop_token& stop) {
    Result<DynamicConfig> result;
    const Result<> outcome = investigate(connection, kBackgroundEvidenceAge, stop, [&](Inquiry& inquiry) {
        if (const DynamicConfig* config = inquiry.config()) {
            result = *config;
        } else {
            const char* lack =
                inquiry.coordinator().isEmpty() ? "No Coordinator leads." : "The Coordinator does not tell.";
            result =
                failed(ErrorCode::kUnavailable, "{}", inquiry.unknowns().empty() ? lack : inquiry.unknowns().front());
        }
    });
    return outcome.and_then([&] { return result; });
}

}  // namespace

struct Sources::SampleProgress {
    std::atomic<int> numDone = 0;
    std::atomic<int> numTotal = 0;
};

Sources::Sources(SourceOptions options)
    : options_(std::move(options)), coordination_(readCoordination, [this] { emit coordinationRead(); }) {
    connect(this, &Sources::switched, this, [this] { coordination_.forget(); });
    startTimer(kSecond);
}

void Sources::show(bool isEmbedded) {
    if (std::exchange(isEmbeddedShown_, isEmbedded) != isEmbedded) emit switched();
}

void Sources::showEmbedded() {
    if (!embedded_ && !openJob_.isRunning()) {
        openingProblem_.clear();
        openJob_.start(
            [options = options_.embedded](const std::stop_token&) {
                return EmbeddedConnection::open(options).map(closedOnWorker<EmbeddedConnection>);
            },
            [this](Result<std::shared_ptr<EmbeddedConnection>> node) {
                if (node) {
                    embedded_ = std::move(*node);
                    sampleMemory();
                    startWaitingLoads();
                } else {
                    openingProblem_ = node.error().message;
                }
                if (isEmbeddedShown_) emit switched();
            });
    }
    show(true);
}

void Sources::showCluster() {
    if (cluster_) show(false);
}

Result<> Sources::connectTo(const ClusterAddress& address) {
    return connectToCluster(address).map([this](std::unique_ptr<Connection> cluster) {
        cluster_ = closedOnWorker(std::move(cluster));
        isEmbeddedShown_ = false;
        emit switched();
    });
}

void Sources::disconnectCluster() {
    showEmbedded();
    cluster_.reset();
}

QString Sources::title() const { return isEmbeddedShown_ ? "Embedded node" : toQt(cluster_->title()); }

std::shared_ptr<Connection> Sources::connection() const { return isEmbeddedShown_ ? embedded_ : cluster_; }

std::shared_ptr<const ClusterSnapshot> Sources::snapshot() const {
    static const auto nothing = std::make_shared<const ClusterSnapshot>();
    const auto current = connection();
    return current ? current->snapshot() : nothing;
}

const DynamicConfig* Sources::coordination() const {
    const auto& latest = coordination_.latest();
    return latest && *latest ? &**latest : nullptr;
}

std::string Sources::coordinationProblem() const {
    const auto& latest = coordination_.latest();
    return latest && !*latest ? latest->error().message : std::string();
}

void Sources::pollCoordination() {
    if (!isEmbeddedShown_ && snapshot()->serverList.hasData()) coordination_.poll(cluster_);
}

void Sources::loadFiles(std::vector<Path> paths) {
    std::ranges::move(paths, std::back_inserter(waitingPaths_));
    showEmbedded();
    startWaitingLoads();
}

void Sources::loadSample() {
    isSampleWaiting_ = true;
    showEmbedded();
    startWaitingLoads();
}

void Sources::startWaitingLoads() {
    if (!embedded_) return;
    if (!waitingPaths_.empty()) embedded_->loadFiles(std::exchange(waitingPaths_, {}));
    if (!std::exchange(isSampleWaiting_, false) || sampleJob_.isRunning()) return;
    sampleProgress_ = std::make_shared<SampleProgress>();
    sampleJob_.start(
        [node = embedded_, options = options_, progress = sampleProgress_](const std::stop_token& stop) {
            return writeSampleData(options.sampleFolder, options.sample, stop,
                                   [&](const SegmentDescriptor& segment, int numDone, int numTotal) {
                                       node->load({segment});
                                       progress->numTotal = numTotal;
                                       progress->numDone = numDone;
                                   });
        },
        [this](const Result<>& result) {
            if (!result)
                emit faultOccurred("The sample data could not be written. " + sentence(result.error().message));
        });
}

std::pair<int, int> Sources::sampleProgress() const {
    if (!sampleProgress_) return {};
    return {sampleProgress_->numDone, sampleProgress_->numTotal};
}

void Sources::timerEvent(QTimerEvent*) { sampleMemory(); }

void Sources::sampleMemory() {
    if (!embedded_) return;
    memoryHistory_.push_back({now(), embedded_->memoryUse()});
    if (std::ssize(memoryHistory_) > kHour / kSecond) memoryHistory_.pop_front();
}

}  // namespace henge
