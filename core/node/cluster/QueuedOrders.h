#pragma once

#include <map>
#include <set>
#include "core/net/ZooKeeperWriter.h"
#include "core/node/LoadQueue.h"

namespace henge {

class HistoricalNode;

/// Obeys the children of loadQueue/NAME, for one session. The Coordinator hears of an order's end, good or bad, only
/// by the removal of its node. Methods throw as ZooKeeperWriter's do, and can be called again after that.
class QueuedOrders {
public:
    QueuedOrders(ZooKeeperWriter& zooKeeper, std::string folder, HistoricalNode& node)
        : zooKeeper_(zooKeeper), folder_(std::move(folder)), node_(node) {}

    bool concerns(const std::string& path) const { return path == folder_; }
    void noteChange() { isListingDue_ = true; }

    /// Hands new orders to the node, a limited number at a time.
    void take();
    /// The names of the orders that have ended.
    std::vector<std::string> ended() const;
    /// Removes their nodes. What they changed must be announced by then.
    void acknowledge(const std::vector<std::string>& names);

    /// Whether there is work that no watch will tell of.
    bool isBusy() const { return isListingDue_ || !backlog_.empty() || !taken_.empty(); }

private:
    struct Order {
        int64_t creation = 0;
        /// Null if there is nothing to do.
        LoadQueue::Ticket ticket;
    };

    void list();
    LoadQueue::Ticket submit(std::string payload);

    ZooKeeperWriter& zooKeeper_;
    const std::string folder_;
    HistoricalNode& node_;
    bool isListingDue_ = true;
    std::vector<std::string> backlog_;
    std::map<std::string, Order> taken_;
    /// Ended, and so not to be obeyed again.
    std::set<std::string> irremovable_;
};

}  // namespace henge
