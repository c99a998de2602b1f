#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "core/net/ZooKeeperAccess.h"

namespace henge {

struct ZooKeeperNode {
    /// Inflated, if it was gzip.
    Result<std::string> data;
    bool isEphemeral = false;
};

/// The nodes that lie exactly `depth` levels below `root`. The root need not exist yet.
struct ZooKeeperSubtree {
    std::string root;
    int depth = 1;
};

struct ZooKeeperChanges {
    /// By full path; nothing for a node that is gone. After a loss, unchanged nodes come again too.
    std::map<std::string, std::optional<ZooKeeperNode>> nodes;
    std::set<std::string> existingRoots;
};

/// Follows parts of a ZooKeeper's tree by watches, and reconnects for as long as it lives. It never writes.
class ZooKeeperMirror {
public:
    static constexpr size_t kMaxNodeBytes = size_t{16} << 20;

    using Listener = std::function<void(Result<ZooKeeperChanges>)>;

    explicit ZooKeeperMirror(ZooKeeperAccess access);
    ~ZooKeeperMirror();

    /// Calls `listener` on the mirror's thread: with all nodes, then with each batch of changes, with an error while
    /// ZooKeeper is away, and with what was missed once it is back. One more call may follow a stop.
    /// The subtrees of one call must not overlap. Any thread may call.
    void follow(const std::vector<ZooKeeperSubtree>& subtrees, const std::stop_token& stop, Listener listener);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
