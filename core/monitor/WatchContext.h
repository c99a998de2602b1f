#pragma once

#include <stop_token>

#include "core/base/EventLoop.h"
#include "core/client/DruidClient.h"
#include "core/monitor/SnapshotStore.h"
#include "core/net/ZooKeeperMirror.h"

namespace henge {

/// What the parts of a ClusterWatcher share.
struct WatchContext {
    EventLoop& loop;
    SnapshotStore& store;
    /// Null for a connection through a URL.
    ZooKeeperMirror* zooKeeper;
    DruidClient& druid;
    std::string basePath;
    std::shared_ptr<const HttpRoute> route;
};

/// Owns work that is under way elsewhere, on behalf of an object that lives on an event loop. Once it is destroyed,
/// that work is stopped and no callback made here runs, so callbacks may capture their owner.
class Subscriptions {
public:
    explicit Subscriptions(EventLoop& loop) : loop_(loop) {}
    Subscriptions(const Subscriptions&) = delete;
    Subscriptions& operator=(const Subscriptions&) = delete;
    ~Subscriptions() { source_.request_stop(); }

    std::stop_token token() const { return source_.get_token(); }

    /// A callback for any thread, which passes its argument to `handle` on the loop.
    template <class Handle>
    auto onLoop(const Handle& handle) const {
        return [&loop = loop_, stop = token(), handle](auto value) {
            loop.post([stop, handle, value = std::move(value)]() mutable {
                if (!stop.stop_requested()) handle(std::move(value));
            });
        };
    }

    void after(Millis delay, EventLoop::Task task) const {
        loop_.postAfter(delay, [stop = token(), task = std::move(task)] {
            if (!stop.stop_requested()) task();
        });
    }

private:
    EventLoop& loop_;
    std::stop_source source_;
};

}  // namespace henge
