#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/Files.h"
#include "core/operations/Connection.h"
#include "core/operations/membership/MemberTerms.h"

namespace henge {

class HistoricalNode;

struct EmbeddedOptions {
    /// Holds embedded.properties, and the user's own segment cache.
    Path folder;
    /// If unset: the limit last given to `setMaxCacheBytes`, or 10 GiB.
    std::optional<int64_t> maxCacheBytes;
    /// Looks at the cache without changing or locking it, so it works while a window has it open.
    bool isReadOnly = false;
    /// If set, serves Druid's Historical API on this port of the loopback address.
    std::optional<uint16_t> port;
    /// In place of the user's own cache.
    std::optional<Path> cacheFolder;
    /// Set for the node of a LocalMember, which opens its port.
    std::optional<MemberTerms> member;
};

/// The node's memory layers. Counts run from its start.
struct MemoryUse {
    /// Segment files that are mapped now.
    int64_t mappedBytes = 0;
    /// Columns kept decoded, in the form that scans fastest.
    int64_t hotBytes = 0;
    int64_t hotBudgetBytes = 0;
    /// Blocks of rows that a query found decoded, and those that it had to decode.
    int64_t numHotHits = 0;
    int64_t numHotMisses = 0;
};

/// The Historical inside this process. It shows in the snapshot as the server "embedded", or by its address if it
/// serves a cluster. Loads and drops return at once, and their progress and failures show in the snapshot's queue.
class EmbeddedConnection final : public Connection {
public:
    /// Reads the cache, so it blocks. Fails if another process has the cache open, or the port is taken.
    static Result<std::unique_ptr<EmbeddedConnection>> open(const EmbeddedOptions& options);
    ~EmbeddedConnection() override;

    std::string title() const override;
    std::shared_ptr<const ClusterSnapshot> snapshot() const override;
    Result<std::vector<ColumnSummary>> columnsOf(Name dataSource, const std::stop_token& stop) override;

    /// There is nobody to ask, and its own queue tells its failures.
    Evidence gather(const std::vector<Question>& questions, const std::stop_token& stop) override;
    void learn(LoadFailureLearned) override {}

    /// Each path is a segment's zip, folder or descriptor, or a folder with segments somewhere below it.
    void loadFiles(const std::vector<Path>& paths);
    void load(const std::vector<SegmentDescriptor>& segments);
    void drop(const std::vector<SegmentId>& segments);
    void retryFailures();
    void clearFailures();

    bool isReadOnly() const;
    /// Throws kNotAllowed if it serves a cluster.
    void requireOwnCache() const;
    /// Those of `ids` that it serves.
    std::vector<SegmentDescriptor> recordsOf(const std::set<SegmentId>& ids) const;

    /// Waits until all loads and drops ordered so far have ended and show in the snapshot.
    void waitUntilIdle();

    MemoryUse memoryUse() const;
    Path cacheFolder() const;
    /// For the rest of this folder.
    HistoricalNode& historical();

    /// Sets the segment cache's size limit, and keeps it for later starts. A limit below what the cache holds drops
    /// nothing; it only stops further loads. Blocks.
    Result<> setMaxCacheBytes(int64_t maxBytes);

    Result<QueryAnswer> answer(const Json& query, const QueryTarget& target, const std::stop_token& stop) override;

private:
    struct State;
    explicit EmbeddedConnection(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

inline constexpr std::string_view kServesOnlyTheCluster =
    "While this machine is joined, the embedded node holds only what the cluster gives it: your own segments would "
    "hide the cluster's data. Leave the cluster to load them.";

/// The segments that `loadFiles` would load, sorted by id. It opens those that have no descriptor, so it blocks.
Result<std::vector<SegmentDescriptor>> describeFiles(const std::vector<Path>& paths);

/// Answers a query, as a person typed it, from segment files and with no node. Each path is as for `loadFiles`. A
/// segment without a descriptor stands for whichever table the query names. Blocks.
Result<QueryAnswer> queryFiles(const std::vector<Path>& paths, const std::string& text);

}  // namespace henge
