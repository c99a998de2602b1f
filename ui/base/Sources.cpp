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

/// The same for one that others share.
template <class T>
std::shared_ptr<T> releasedOnWorker(std::shared_ptr<T> connection) {
    T* const pointer = connection.get();
    if (!pointer) return nullptr;
    return {closedOnWorker(std::make_unique<std::shared_ptr<T>>(std::move(connection))), pointer};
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
    if (!isJoined() && !ownNode_ && !openJob_.isRunning()) {
        openingProblem_.clear();
        openJob_.start(
            [options = options_.embedded](const std::stop_token&) {
                return EmbeddedConnection::open(options).map(closedOnWorker<EmbeddedConnection>);
            },
            [this](Result<std::shared_ptr<EmbeddedConnection>> node) {
                if (node) {
                    ownNode_ = std::move(*node);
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
    return connectToCluster(address).map([&](std::unique_ptr<Connection> cluster) {
        cluster_ = closedOnWorker(std::move(cluster));
        member_ = closedOnWorker(std::make_unique<LocalMember>(dataFolder(), address));
        isEmbeddedShown_ = false;
        pollMembership();
        emit switched();
    });
}

void Sources::disconnectCluster() {
    member_.reset();
    pollMembership();
    showEmbedded();
    cluster_.reset();
}

void Sources::pollMembership() {
    const MemberStatus status = member_ ? member_->status() : MemberStatus();
    auto memberNode = member_ ? member_->node() : nullptr;
    if (status == membership_ && memberNode == memberNode_) return;
    const bool isOtherNode = status.isJoined() != isJoined() || memberNode != memberNode_;
    membership_ = status;
    if (memberNode != memberNode_) memberNode_ = releasedOnWorker(std::move(memberNode));
    if (isOtherNode) memoryHistory_.clear();
    emit membershipChanged();
    if (!isOtherNode || !isEmbeddedShown_) return;
    showEmbedded();
    emit switched();
}

bool Sources::acceptsFiles() {
    if (isJoined()) emit faultOccurred(toQt(kServesOnlyTheCluster));
    return !isJoined();
}

QString Sources::title() const { return isEmbeddedShown_ ? "Embedded node" : toQt(cluster_->title()); }

std::shared_ptr<Connection> Sources::connection() const { return isEmbeddedShown_ ? node() : cluster_; }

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
    if (!acceptsFiles()) return;
    std::ranges::move(paths, std::back_inserter(waitingPaths_));
    showEmbedded();
    startWaitingLoads();
}

void Sources::loadSample() {
    if (!acceptsFiles()) return;
    isSampleWaiting_ = true;
    showEmbedded();
    startWaitingLoads();
}

void Sources::startWaitingLoads() {
    if (!ownNode_) return;
    if (!waitingPaths_.empty()) ownNode_->loadFiles(std::exchange(waitingPaths_, {}));
    if (!std::exchange(isSampleWaiting_, false) || sampleJob_.isRunning()) return;
    sampleProgress_ = std::make_shared<SampleProgress>();
    sampleJob_.start(
        [node = ownNode_, options = options_, progress = sampleProgress_](const std::stop_token& stop) {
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
    if (!node()) return;
    memoryHistory_.push_back({now(), node()->memoryUse()});
    if (std::ssize(memoryHistory_) > kHour / kSecond) memoryHistory_.pop_front();
}

}  // namespace henge
