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

struct SourceOptions {
    EmbeddedOptions embedded;
    SampleOptions sample;
    Path sampleFolder;
};

struct MemorySample {
    Millis time = 0;
    MemoryUse use;
};

/// The embedded node and the connected cluster, and which of them is on show. Nothing here blocks.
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

    bool isEmbeddedShown() const { return isEmbeddedShown_; }
    const std::shared_ptr<Connection>& cluster() const { return cluster_; }
    QString title() const;
    const Path& dataFolder() const { return options_.embedded.folder; }

    /// The one on show. Null while the embedded node opens, or if it could not.
    std::shared_ptr<Connection> connection() const;
    /// Null unless it is open and on show.
    std::shared_ptr<EmbeddedConnection> embedded() const { return isEmbeddedShown_ ? node() : nullptr; }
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

    void show(bool isEmbedded);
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
    Job openJob_;
    Job sampleJob_;
};

}  // namespace henge
