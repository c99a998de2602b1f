#pragma once

#include <functional>
#include <thread>
#include "core/client/DirectoryClient.h"
#include "core/monitor/SnapshotStore.h"

namespace henge {

/// Follows the servers, and what each Historical serves, through the Coordinator alone. It polls their sizes, and reads
/// a server's list again only when its size has changed, within a budget.
class CoordinatorPoller {
public:
    static constexpr Millis kPeriod = 5 * kSecond;

    /// Both run on the poller's thread.
    struct Listener {
        /// After each poll: the leading Coordinator's URL, or why it cannot be called.
        std::function<void(Result<std::string>)> onCoordinator;
        /// Every Historical's list has been read, or has failed.
        std::function<void()> onListed;
    };

    CoordinatorPoller(std::shared_ptr<ClusterRoute> route, bool readsInventories, SnapshotStore& store,
                      Listener listener);

    /// What one list takes of the budget, which grows with time: ten lists a minute, or a million segments in ten.
    static Millis costOfList(size_t numSegments);

private:
    struct Inventory {
        /// The server's size when its list was last read; nothing if that list is not to be trusted.
        std::optional<int64_t> listedBytes;
        /// On `clock_`. Nothing until the first try, which the budget does not hold up.
        std::optional<Millis> triedAt;
    };

    void run(const std::stop_token& stop);
    void pollServers(DirectoryClient& client);
    void readChangedLists(DirectoryClient& client, const std::stop_token& stop);
    void lose(const Error& error);
    Millis elapsed() const { return static_cast<Millis>(clock_.elapsedMillis()); }

    std::shared_ptr<ClusterRoute> route_;
    bool readsInventories_;
    SnapshotStore& store_;
    Listener listener_;

    Stopwatch clock_;
    std::string leaderUrl_;
    ServersListed directory_;
    /// Nothing if it must be read again.
    std::optional<Millis> directoryReadAt_;
    Millis lastSuccessAt_ = 0;
    Millis budgetSpentUntil_ = -kMinute;
    std::map<Name, ServerFill> fills_;
    std::map<Name, Inventory> inventories_;
    std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace henge
