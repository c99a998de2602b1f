#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>
#include "core/base/Result.h"
#include "core/net/ZooKeeperAccess.h"

namespace henge {

/// One request about a node, and then its outcome. A read leaves a watch on the node, unless told not to.
struct ZooKeeperCall {
    enum class Kind : uint8_t { kExistence, kChildren, kData, kCreatePersistent, kCreateEphemeral, kSet, kRemove };
    enum class Outcome : uint8_t { kDone, kNoNode, kNodeExists, kNotAllowed, kNotEmpty };

    Kind kind;
    std::string path;
    /// What to write, or what was read.
    std::string data;
    bool leavesWatch = true;

    Outcome outcome = Outcome::kDone;
    std::vector<std::string> children;
    // These come with kExistence and kData.
    /// The session whose end removes the node; 0 for a persistent one.
    int64_t owner = 0;
    /// Tells a node from an earlier one at the same path.
    int64_t creation = 0;
    int32_t numChildren = 0;
    int32_t numDataBytes = 0;
    /// How often the data was set.
    int32_t version = 0;
    Millis createdAt = 0;
    Millis modifiedAt = 0;

    bool isDone() const { return outcome == Outcome::kDone; }
};

/// A session of the C client, on which ZooKeeperSession and ZooKeeperWriter are built. After a lost connection it
/// tries its addresses in turn, until one takes the session up or says that it has expired.
class ZooKeeperLink {
public:
    enum class Status : uint8_t { kConnecting, kConnected, kExpired, kRejected };

    /// Both run on the client's thread.
    struct Listener {
        std::function<void(std::string path)> onWatchFired;
        /// The connection or the session has ended.
        std::function<void()> onLost;
    };

    /// `addresses` are numeric, and stand in for the ensemble of `access`.
    ZooKeeperLink(const std::vector<HostAndPort>& addresses, const ZooKeeperAccess& access, Listener listener);
    /// Ends the session if it is connected, and otherwise leaves it to expire.
    ~ZooKeeperLink();

    /// Waits while it is connecting.
    Status awaitStatus(Millis patience, const std::stop_token& stop);

    /// Valid once it has connected.
    int64_t sessionId() const;

    /// Sends all calls at once and waits for them; the server takes them in order. After an error, any of them may
    /// have been done or may still be. Errors: kUnavailable for a lost connection, kCancelled, kIo.
    Result<std::vector<ZooKeeperCall>> run(std::vector<ZooKeeperCall> calls, const std::stop_token& stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
