#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/net/HttpClient.h"

namespace henge {

/// Called on a load's own thread about ten times a second while it waits. It throws to give up.
using Heartbeat = std::function<void()>;

/// HTTP calls that block, yet report progress and can be given up. Any thread may call. Calls at the same time each
/// have a client of their own, so that one download's decryption and writes never hold up another.
class WatchedHttp {
public:
    /// It never follows a redirect, since these calls carry secrets. Throws what `heartbeat` throws.
    Result<HttpResponse> fetch(HttpRequest request, const Heartbeat& heartbeat);

private:
    std::unique_ptr<HttpClient> borrowClient();

    std::mutex mutex_;
    std::vector<std::unique_ptr<HttpClient>> idle_;
};

void sleepWatched(Millis length, const Heartbeat& heartbeat);

}  // namespace henge
