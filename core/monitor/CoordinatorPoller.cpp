#include "core/monitor/CoordinatorPoller.h"

#include <algorithm>
#include <condition_variable>
#include <ranges>

namespace henge {

namespace {

/// For the processes that hold no segments. A Historical's coming or going shows in the next poll.
constexpr Millis kDirectoryPeriod = 30 * kSecond;
/// Repeating a wrong password can lock its account.
constexpr Millis kPauseAfterRefusal = kMinute;
/// A shorter outage is not worth reading every list again.
constexpr Millis kLongestBlip = 30 * kSecond;
constexpr Millis kLargestBudget = kMinute;

}  // namespace

CoordinatorPoller::CoordinatorPoller(std::shared_ptr<ClusterRoute> route, bool readsInventories, SnapshotStore& store,
                                     Listener listener)
    : route_(std::move(route)), readsInventories_(readsInventories), store_(store), listener_(std::move(listener)) {}

Millis CoordinatorPoller::costOfList(size_t numSegments) {
    return std::max(kMinute / 10, static_cast<Millis>(numSegments) * 10 * kMinute / 1'000'000);
}

void CoordinatorPoller::run(const std::stop_token& stop) {
    DirectoryClient client(route_, stop);
    std::mutex mutex;
    std::condition_variable_any never;
    while (!stop.stop_requested()) {
        const Result<> polled = attempt([&] { pollServers(client); });
        if (stop.stop_requested()) return;
        if (polled) {
            listener_.onCoordinator(leaderUrl_);
            if (readsInventories_) readChangedLists(client, stop);
            listener_.onListed();
        } else {
            lose(polled.error());
        }
        const bool isRefused = !polled && polled.error().code == ErrorCode::kNotAllowed;
        std::unique_lock lock(mutex);
        never.wait_for(lock, stop, std::chrono::milliseconds(isRefused ? kPauseAfterRefusal : kPeriod),
                       [] { return false; });
    }
}

void CoordinatorPoller::pollServers(DirectoryClient& client) {
    const bool isDue = !directoryReadAt_ || elapsed() - *directoryReadAt_ >= kDirectoryPeriod;
    if (isDue) leaderUrl_ = client.findLeader();
    const auto earlierFills = std::exchange(fills_, client.listFills());
    if (isDue || !std::ranges::equal(std::views::keys(earlierFills), std::views::keys(fills_))) {
        directory_ = client.listServers();
        directoryReadAt_ = elapsed();
    }
    lastSuccessAt_ = elapsed();

    // Of two entries for one server the later counts, and the directory's is the fuller.
    ServersListed list = directory_;
    for (const auto& [name, fill] : fills_) list.servers.insert(list.servers.begin(), fill.server);
    auto earlier = std::exchange(inventories_, {});
    for (const Server& server : list.servers) {
        if (server.role == ServerRole::kHistorical) inventories_[server.name] = earlier[server.name];
    }
    store_.post(std::move(list));
    for (auto& [name, inventory] : inventories_) {
        if (readsInventories_ && fills_.contains(name)) continue;
        inventory.listedBytes.reset();
        store_.post(InventoryLost{name, readsInventories_
                                            ? fmt::format("The Coordinator does not tell what {} serves.", name.str())
                                            : "It was not asked for."});
    }
}

void CoordinatorPoller::readChangedLists(DirectoryClient& client, const std::stop_token& stop) {
    std::vector<Name> changed;
    for (const auto& [name, fill] : fills_) {
        if (inventories_[name].listedBytes != fill.numBytes) changed.push_back(name);
    }
    std::ranges::stable_sort(changed, {}, [&](Name name) { return inventories_[name].triedAt; });
    budgetSpentUntil_ = std::max(budgetSpentUntil_, elapsed() - kLargestBudget);
    for (const Name name : changed) {
        Inventory& inventory = inventories_[name];
        const bool isFirst = !inventory.triedAt;
        if (!isFirst && budgetSpentUntil_ > elapsed()) {
            if (std::exchange(inventory.listedBytes, std::nullopt)) {
                store_.post(InventoryLost{name, fmt::format("The list of {} has changed, and waits its turn so as to "
                                                            "spare the Coordinator.",
                                                            name.str())});
            }
            continue;
        }
        auto segments = attempt([&] { return client.listServed(name); });
        if (stop.stop_requested()) return;
        if (!isFirst) budgetSpentUntil_ += costOfList(segments ? segments->size() : 0);
        inventory = {segments ? std::optional(fills_[name].numBytes) : std::nullopt, elapsed()};
        if (segments) {
            store_.post(InventoryListed{name, std::move(*segments)});
        } else {
            store_.post(InventoryLost{name, segments.error().message});
        }
    }
}

void CoordinatorPoller::lose(const Error& error) {
    directoryReadAt_.reset();
    store_.post(PartLost{PartLost::Part::kServerList, error.message});
    listener_.onCoordinator(tl::make_unexpected(error));
    if (elapsed() - lastSuccessAt_ < kLongestBlip) return;
    for (auto& [name, inventory] : inventories_) {
        if (std::exchange(inventory.listedBytes, std::nullopt)) store_.post(InventoryLost{name, error.message});
    }
}

}  // namespace henge
