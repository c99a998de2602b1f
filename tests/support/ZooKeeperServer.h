#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>

#include "core/base/Files.h"

namespace henge {

/// A real ZooKeeper on a free loopback port, and one session that writes to it. Everything throws on failure.
class ZooKeeperServer {
public:
    ZooKeeperServer();
    ~ZooKeeperServer();

    /// "127.0.0.1:PORT"
    std::string address() const;

    /// As a crash and a restart do: the port, the tree and the writing session all survive.
    void stop();
    void start();
    /// While it is stopped: loses the tree and all sessions, the writing one too.
    void forgetEverything();

    /// Stops or resumes the process, whose connections stay open.
    void setFrozen(bool isFrozen) const;

    /// Creates or changes a node, and creates its parents.
    void put(const std::string& path, const std::string& data, bool isEphemeral = true);
    void remove(const std::string& path);
    void forbidReading(const std::string& path);

private:
    struct Session;

    TemporaryFolder folder_;
    uint16_t port_;
    pid_t process_ = 0;
    std::unique_ptr<Session> session_;
};

/// A loopback port that nothing listens on.
uint16_t freePort();

/// Polls `condition`, and gives up only after a time that no sound run needs.
bool eventually(const std::function<bool()>& condition);

}  // namespace henge
