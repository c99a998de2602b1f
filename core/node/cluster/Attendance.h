#pragma once

#include "core/node/cluster/CoordinatorWatch.h"
#include "core/node/cluster/Membership.h"
#include "core/node/cluster/QueuedOrders.h"
#include "core/node/cluster/SegmentAnnouncer.h"
#include "core/node/cluster/ServerAnnouncer.h"

namespace henge {

/// What one session hands on to the next.
struct AttendanceHistory {
    NameRights rights;
    bool hasAskedForBroadcasts = false;
    bool hasHadZooKeeperOrder = false;
    /// A Coordinator has polled since this was last cleared.
    std::atomic<bool> wasReached = false;
};

/// A node's part in a cluster for the length of one ZooKeeper session, whose end takes all its announcements back.
class Attendance {
public:
    /// Blocks until it has a session, and throws as ZooKeeperWriter does.
    Attendance(HistoricalNode& node, const MembershipSettings& settings, AttendanceHistory& history,
               Membership::Listener onState, const std::stop_token& stop);

    /// Keeps ZooKeeper in step with the node, until the node must withdraw; it returns why. Throws kUnavailable at
    /// the session's end, kNotAllowed if ZooKeeper or a rival keeps the node out, and kCancelled on a stop.
    std::string serve();

private:
    /// What other threads have to tell.
    struct News {
        std::set<std::string> firedPaths;
        bool hasServedChanged = false;
        bool isConnectionLost = false;
        std::optional<std::string> withdrawal;

        bool operator==(const News&) const = default;
    };

    template <class Change>
    void tell(Change change);
    News awaitNews(Millis patience);
    void followServed(const std::stop_token& stop);

    std::string serveConnection();
    void noteFired(const std::string& path);
    bool keepName();
    void keepInStep();
    void followPeers();

    HistoricalNode& node_;
    const MembershipSettings& settings_;
    AttendanceHistory& history_;
    const Membership::Listener onState_;
    const std::stop_token stop_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    News news_;
    /// For `followServed`, which tells of the first change after it.
    std::optional<ChangeCounter> published_;

    ZooKeeperWriter zooKeeper_;
    ServerAnnouncer server_;
    SegmentAnnouncer segments_;
    QueuedOrders orders_;
    bool isNameDue_ = true;
    bool areSegmentsDue_ = true;
    bool arePeersDue_ = true;
    std::optional<Stopwatch> sinceSegmentCheck_;
    std::optional<CoordinatorWatch> coordinator_;
    std::jthread servedFollower_;
};

}  // namespace henge
