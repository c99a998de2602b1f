#include "ui/base/Sources.h"

#include <atomic>

#include "core/operations/Investigation.h"
#include "core/operations/history/Recorder.h"
#include "core/operations/history/Replay.h"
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
    connect(this, &Sources::switched, this, &Sources::keepHistories);
    connect(this, &Sources::membershipChanged, this, &Sources::keepHistories);
    startTimer(kSecond);
}

void Sources::show(bool isEmbedded) {
    const bool wasPast = leavePast();
    if (std::exchange(isEmbeddedShown_, isEmbedded) == isEmbedded && !wasPast) return;
    ++historySerial_;
    emit switched();
}

bool Sources::leavePast() {
    seekJob_.cancel();
    isRecordingShown_ = false;
    return std::exchange(past_, nullptr) != nullptr;
}

void Sources::keepHistories() {
    const auto keep = [&](History& history, const std::shared_ptr<Connection>& source, const std::string& key) {
        if (history.source == source.get()) return;
        history = {source.get()};
        ++historySerial_;
        if (!source) return;
        const Path file = options_.historyFolder.empty() ? Path() : historyFileOf(options_.historyFolder, key);
        history.recorder = closedOnWorker(std::make_unique<Recorder>(source, RecorderOptions{.file = file}));
    };
    keep(nodeHistory_, node(), isJoined() ? "member" : "embedded");
    const auto* cluster = dynamic_cast<const ClusterConnection*>(cluster_.get());
    keep(clusterHistory_, cluster_, cluster ? cluster->key() : std::string());
}

std::function<Result<Path>()> Sources::historyFile() const {
    if (isRecordingShown_) return [file = recording_] { return file; };
    return [recorder = (isEmbeddedShown_ ? nodeHistory_ : clusterHistory_).recorder]() -> Result<Path> {
        if (!recorder) return failed(ErrorCode::kUnavailable, "Nothing is open, so there is no history.");
        return recorder->flush();
    };
}

void Sources::openRecording(const Path& file) {
    seekJob_.start([file](const std::stop_token& stop) { return openReplay(file, {}, Unwatched::kRefuse, stop); },
                   [this, file](Result<std::unique_ptr<Connection>> replay) {
                       if (replay) return showRecording(file, std::move(*replay));
                       emit faultOccurred(sentence(replay.error().message));
                   });
}

void Sources::showRecording(const Path& file, std::unique_ptr<Connection> replay) {
    seekJob_.cancel();
    past_ = closedOnWorker(std::move(replay));
    recording_ = file;
    isRecordingShown_ = true;
    ++historySerial_;
    emit switched();
}

void Sources::showMoment(Millis moment) {
    seekJob_.start(
        [history = historyFile(), moment](const std::stop_token& stop) {
            return history()
                .and_then([&](const Path& file) { return openReplay(file, moment, Unwatched::kTakeNearest, stop); })
                .map(closedOnWorker<Connection>);
        },
        [this](Result<std::shared_ptr<Connection>> replay) {
            if (replay) {
                past_ = std::move(*replay);
                emit switched();
            } else {
                emit faultOccurred("That moment cannot be shown. " + sentence(replay.error().message));
            }
        });
}

void Sources::showPresent() {
    if (isRecordingShown_) return showMoment(kEternity.end);
    if (leavePast()) emit switched();
}

bool Sources::acceptsChanges() {
    if (past_)
        emit faultOccurred(isRecordingShown_ ? "A recording cannot be changed or probed."
                                             : "The past cannot be changed or probed. Go back to now first.");
    return !past_;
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
                keepHistories();
                if (isEmbeddedShown()) emit switched();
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
        leavePast();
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
    keepHistories();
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
    if (!isOtherNode || !isEmbeddedShown_ || isRecordingShown_) return;
    showEmbedded();
    emit switched();
}

bool Sources::acceptsFiles() {
    if (isJoined()) emit faultOccurred(toQt(kServesOnlyTheCluster));
    return !isJoined();
}

QString Sources::title() const {
    if (isRecordingShown_) return toQt(recording_.filename().string());
    return isEmbeddedShown_ ? "Embedded node" : toQt(cluster_->title());
}

std::shared_ptr<Connection> Sources::connection() const {
    if (past_) return past_;
    return isEmbeddedShown_ ? node() : cluster_;
}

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
    if (!isEmbeddedShown() && snapshot()->serverList.hasData()) coordination_.poll(connection());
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
