#pragma once

#include "core/net/ZooKeeperLink.h"

namespace henge {

/// One read of a node, which leaves a watch on it, and then its outcome.
struct ZooKeeperRead {
    enum class Kind : uint8_t { kExistence, kChildren, kData };

    Kind kind;
    std::string path;

    bool exists = false;
    std::vector<std::string> children;
    std::string data;
    bool isEphemeral = false;
    /// Comes with the data.
    int32_t numChildren = 0;
};

/// A session with one server, which can only read. It does not outlive its connection: a reader owns no ephemeral
/// nodes, so a new session loses nothing, and expiry is then no case of its own.
class ZooKeeperSession {
public:
    using Listener = ZooKeeperLink::Listener;

    /// `address` is numeric, and `credentials` is "user:password" for digest auth.
    ZooKeeperSession(const HostAndPort& address, Listener listener, const std::string& credentials = {});

    /// Sends all reads at once and waits for them. After a failure the session is of no further use.
    Result<std::vector<ZooKeeperRead>> read(std::vector<ZooKeeperRead> reads, const std::stop_token& stop);

    Error lossError() const;

private:
    std::string address_;
    std::string user_;
    ZooKeeperLink link_;
    bool hasConnected_ = false;
};

}  // namespace henge
