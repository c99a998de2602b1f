#pragma once

#include <QObject>
#include <deque>

#include "core/demo/SampleData.h"
#include "core/model/Coordination.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/EmbeddedConnection.h"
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
    Result<> connectTo(const ClusterAddress& address);
    void disconnectCluster();

    bool isEmbeddedShown() const { return isEmbeddedShown_; }
    const std::shared_ptr<Connection>& cluster() const { return cluster_; }
    QString title() const;
    const Path& dataFolder() const { return options_.embedded.folder; }

    /// The one on show. Null while the embedded node opens, or if it could not.
    std::shared_ptr<Connection> connection() const;
    /// Null unless it is open and on show.
    std::shared_ptr<EmbeddedConnection> embedded() const { return isEmbeddedShown_ ? embedded_ : nullptr; }
    const std::string& openingProblem() const { return openingProblem_; }

    /// Never null: with no connection, every part of it is loading.
    std::shared_ptr<const ClusterSnapshot> snapshot() const;

    /// The shown cluster's dynamic config, at most half a minute old. Null while it is unknown.
    const DynamicConfig* coordination() const;
    bool isDraining(Name server) const { return coordination() && coordination()->decommissioning.contains(server); }
    /// Why it is unknown; empty while the first read is under way.
    std::string coordinationProblem() const;
    /// Keeps it up to date.
    void pollCoordination();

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
    void faultOccurred(const QString& problem);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    struct SampleProgress;

    void show(bool isEmbedded);
    void startWaitingLoads();
    void sampleMemory();

    SourceOptions options_;
    std::shared_ptr<EmbeddedConnection> embedded_;
    std::shared_ptr<Connection> cluster_;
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
