#pragma once

#include "core/net/ZooKeeperLink.h"

namespace henge {

/// A session that owns ephemeral nodes, and so outlives its connections. Paths are below the chroot, those of fired
/// watches too. One thread may call. Methods throw kUnavailable when the connection is lost, and kCancelled on a stop.
class ZooKeeperWriter {
public:
    using Listener = ZooKeeperLink::Listener;

    /// Blocks until it has a session. Throws kUnavailable or kNotAllowed, saying why it has none.
    ZooKeeperWriter(ZooKeeperAccess access, Listener listener, std::stop_token stop);

    int64_t sessionId() const { return sessionId_; }

    /// Returns once the session is connected again, and tells `onAway` meanwhile why it is not. Throws kUnavailable
    /// if the session is over, and kNotAllowed if its credentials are rejected.
    void awaitConnection(const std::function<void(const std::string&)>& onAway);

    /// Sends all calls at once; the server takes them in order. Throws kNotAllowed if it refuses any.
    std::vector<ZooKeeperCall> run(std::vector<ZooKeeperCall> calls);
    ZooKeeperCall run(ZooKeeperCall::Kind kind, std::string path, std::string data = {});
    /// The same, but a refusal is only that call's outcome.
    std::vector<ZooKeeperCall> tryAll(std::vector<ZooKeeperCall> calls);

    /// Creates whichever of a persistent node and its parents are missing.
    void ensurePath(const std::string& path);
    /// Lists and watches a node's children, after creating it if need be.
    std::vector<std::string> ensureAndList(const std::string& path);

private:
    void open(const HostAndPort& servingMember, Listener listener);
    /// Waits a while for a connection. Throws if there will be none.
    bool connects(Millis patience);
    std::vector<ZooKeeperCall> requireAllowed(std::vector<ZooKeeperCall> replies) const;

    const ZooKeeperAccess access_;
    const std::stop_token stop_;
    std::unique_ptr<ZooKeeperLink> link_;
    int64_t sessionId_ = 0;
};

}  // namespace henge
