#pragma once

#include <functional>
#include <future>
#include <mutex>
#include "core/operations/ClusterConnection.h"
#include "core/operations/EmbeddedConnection.h"

namespace henge {

struct MemberStatus {
    enum class Stage : uint8_t { kObserving, kJoining, kMember, kZooKeeperAway, kWithdrawn, kLeaving };

    Stage stage = Stage::kObserving;
    /// Why it is not a member, for a person.
    std::string reason;
    MemberTerms terms;

    bool isJoined() const { return stage != Stage::kObserving; }
    bool operator==(const MemberStatus&) const = default;
};

/// Where this machine keeps what a cluster gave it. `clusterKey` is from `keyOf`.
Path memberCacheFolder(const Path& dataFolder, std::string_view clusterKey);

/// This machine's place in one cluster. It serves from a node and a cache of their own, because the user's segments
/// would hide the cluster's data. It observes until an ActionPath joins it. Any thread may call.
class LocalMember {
public:
    /// Throws kInvalidInput for an address that is not well formed.
    LocalMember(Path dataFolder, ClusterAddress cluster);
    /// Leaves, so it blocks.
    ~LocalMember();

    const Path& dataFolder() const { return dataFolder_; }
    const Path& cacheFolder() const { return cacheFolder_; }
    const ClusterAddress& cluster() const { return cluster_; }

    // These two never block.
    MemberStatus status() const;
    /// Null unless it is joined. Whoever holds it keeps its cache locked, which holds up the next join.
    std::shared_ptr<EmbeddedConnection> node() const;

    /// Drops the segments from an earlier time that `keeps` refuses, opens the port, and begins to announce. It leaves
    /// first if it is joined. Blocks, and throws.
    void join(const MemberTerms& terms, const std::function<bool(const SegmentId&)>& keeps);
    /// Blocks for a second or a few.
    void leave();

private:
    struct Seat;

    std::shared_ptr<EmbeddedConnection> openNode(const MemberTerms& terms);
    void takeSeat(const MemberTerms& terms, const std::function<bool(const SegmentId&)>& keeps);
    void vacateSeat();
    void publish(MemberStatus status, std::shared_ptr<EmbeddedConnection> node);

    const Path dataFolder_;
    const ClusterAddress cluster_;
    const Path cacheFolder_;

    /// Held through a join or a leave.
    std::mutex seatMutex_;
    std::unique_ptr<Seat> seat_;
    std::future<void> lastNodeClosed_;

    mutable std::mutex mutex_;
    MemberStatus status_;
    std::shared_ptr<EmbeddedConnection> node_;
};

/// Letters, digits, dots and hyphens stay, and every other character becomes an underscore.
std::string plainNameOf(std::string_view text);

}  // namespace henge
