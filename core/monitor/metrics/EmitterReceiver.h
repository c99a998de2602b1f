#pragma once

#include <functional>
#include "core/monitor/metrics/EmitterEvents.h"
#include "core/net/HostAndPort.h"
#include "core/net/HttpServer.h"

namespace henge {

/// Listens for the posts of Druid's HTTP emitter, on any path. It only takes events in, and tells a caller nothing.
class EmitterReceiver {
public:
    /// Called after each post, one at a time. `problem` is empty if all was well.
    using Listener = std::function<void(int64_t numEvents, const std::string& problem)>;

    /// Throws kIo if it cannot listen.
    EmitterReceiver(const HostAndPort& address, LatencyStore& store, Listener listener);

    uint16_t port() const { return server_->port(); }

private:
    ServerReply answer(const ServerRequest& request);

    std::mutex mutex_;
    EmitterEvents events_;
    Listener listener_;
    /// Last, so that its handlers have ended before the rest goes.
    std::unique_ptr<HttpServer> server_;
};

}  // namespace henge
