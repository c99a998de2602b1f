#pragma once

#include <QObject>
#include <deque>

#include "core/demo/SampleData.h"
#include "core/model/Coordination.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/membership/LocalMember.h"
#include "ui/base/Watch.h"

namespace henge {

class Recorder;

struct SourceOptions {
    EmbeddedOptions embedded;
    SampleOptions sample;
    Path sampleFolder;
    /// Without one, a history ends with its connection.
    Path historyFolder;
};

struct MemorySample {
    Millis time = 0;
    MemoryUse use;
};

/// The embedded node, the connected cluster and a recording; which of them is on show, and at which moment. Nothing
/// here blocks.
class Sources final : public QObject {
    Q_OBJECT

public:
    explicit Sources(SourceOptions options);

    /// Opens the node if it is not open yet, or could not be opened before.
    void showEmbedded();
    void showCluster();
    /// These two take this machine out of the cluster without a word, so ask through `Commands::leaveWanted` first.
    Result<> connectTo(const ClusterAddress& address);
    void disconnectCluster();

    /// Shows a recording at its end once it has been read, or tells the user why not.
    void openRecording(const Path& file);
    /// With a moment of it that is open already.
    void showRecording(const Path& file, std::unique_ptr<Connection> replay);
    /// The nearest moment in the history of the source on show, once it has been read.
    void showMoment(Millis moment);
    /// The live source, or the end of the recording.
    void showPresent();
    bool isSeeking() const { return seekJob_.isRunning(); }
    /// A recording is on show, or an earlier moment of a live source. Neither is `embedded()` or `cluster()`.
    bool isPast() const { return past_ != nullptr; }
    bool isRecordingShown() const { return isRecordingShown_; }
    /// The last one opened; empty if there is none.
    const Path& recording() const { return recording_; }
    /// What "now" is for the pages.
    Millis clock() const { return past_ ? past_->clock() : now(); }
    /// False for the past, and then it tells the user why.
    bool acceptsChanges();
    /// For a worker to call: gives the history of the source on show, with the present in it.
    std::function<Result<Path>()> historyFile() const;
    /// Rises whenever that is another history.
    uint64_t historySerial() const { return historySerial_; }

    bool isEmbeddedShown() const { return isEmbeddedShown_ && !past_; }
    const std::shared_ptr<Connection>& cluster() const { return cluster_; }
    QString title() const;
    const Path& dataFolder() const { return options_.embedded.folder; }

    /// The one on show. Null while the embedded node opens, or if it could not.
    std::shared_ptr<Connection> connection() const;
    /// Null unless it is open and on show.
    std::shared_ptr<EmbeddedConnection> embedded() const { return isEmbeddedShown() ? node() : nullptr; }
    /// The embedded node, on show or not: the member's while this machine is joined, and otherwise the user's own.
    const std::shared_ptr<EmbeddedConnection>& node() const { return isJoined() ? memberNode_ : ownNode_; }
    std::string openingProblem() const { return isJoined() ? "" : openingProblem_; }

    /// Null without a cluster.
    const std::shared_ptr<LocalMember>& member() const { return member_; }
    const MemberStatus& membership() const { return membership_; }
    bool isJoined() const { return membership_.isJoined(); }
    bool isThisMachine(Name server) const { return isJoined() && server == membership_.terms.server(); }
    /// Keeps those up to date.
    void pollMembership();

    /// Never null: with no connection, every part of it is loading.
    std::shared_ptr<const ClusterSnapshot> snapshot() const;

    /// The shown cluster's dynamic config, at most half a minute old. Null while it is unknown.
    const DynamicConfig* coordination() const;
    bool isDraining(Name server) const { return coordination() && coordination()->decommissioning.contains(server); }
    /// Why it is unknown; empty while the first read is under way.
    std::string coordinationProblem() const;
    /// Keeps it up to date.
    void pollCoordination();

    /// False while this machine is joined, and then it tells the user why.
    bool acceptsFiles();
    /// Both show the embedded node, and wait for it to open.
    void loadFiles(std::vector<Path> paths);
    void loadSample();
    void cancelSample() { sampleJob_.cancel(); }
    bool isWritingSample() const { return sampleJob_.isRunning(); }
    /// The segments written so far, and the total.
    std::pair<int, int> sampleProgress() const;

    /// A sample each second for the last hour, oldest first.
    const std::deque<MemorySample>& memoryHistory() const { return memoryHistory_; }

signals:
    /// Another connection is on show, or none.
    void switched();
    void coordinationRead();
    void membershipChanged();
    void faultOccurred(const QString& problem);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    struct SampleProgress;

    struct History {
        /// The recorder keeps it alive.
        const Connection* source = nullptr;
        std::shared_ptr<Recorder> recorder;
    };

    void show(bool isEmbedded);
    /// Says whether the past was on show.
    bool leavePast();
    void keepHistories();
    void startWaitingLoads();
    void sampleMemory();

    SourceOptions options_;
    std::shared_ptr<EmbeddedConnection> ownNode_;
    std::shared_ptr<EmbeddedConnection> memberNode_;
    std::shared_ptr<Connection> cluster_;
    std::shared_ptr<LocalMember> member_;
    MemberStatus membership_;
    bool isEmbeddedShown_ = true;
    std::string openingProblem_;
    std::vector<Path> waitingPaths_;
    bool isSampleWaiting_ = false;
    std::shared_ptr<SampleProgress> sampleProgress_;
    std::deque<MemorySample> memoryHistory_;
    Watch<DynamicConfig> coordination_;
    History nodeHistory_;
    History clusterHistory_;
    uint64_t historySerial_ = 0;
    std::shared_ptr<Connection> past_;
    Path recording_;
    bool isRecordingShown_ = false;
    Job seekJob_;
    Job openJob_;
    Job sampleJob_;
};

}  // namespace henge
