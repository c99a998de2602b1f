#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/Result.h"
#include "core/net/HostAndPort.h"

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
    /// Both run on the client's thread.
    struct Listener {
        std::function<void(std::string path)> onWatchFired;
        std::function<void()> onLost;
    };

    /// `address` is numeric.
    ZooKeeperSession(const HostAndPort& address, Listener listener);
    ~ZooKeeperSession();

    /// Sends all reads at once and waits for them. After a failure the session is of no further use.
    Result<std::vector<ZooKeeperRead>> read(std::vector<ZooKeeperRead> reads, const std::stop_token& stop);

    Error lossError() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
