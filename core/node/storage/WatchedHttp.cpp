#include "core/node/storage/WatchedHttp.h"

#include <future>
#include <thread>

namespace henge {

namespace {

constexpr std::chrono::milliseconds kBeat(100);

}  // namespace

std::unique_ptr<HttpClient> WatchedHttp::borrowClient() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<HttpClient>();
    std::unique_ptr<HttpClient> client = std::move(idle_.back());
    idle_.pop_back();
    return client;
}

Result<HttpResponse> WatchedHttp::fetch(HttpRequest request, const Heartbeat& heartbeat) {
    heartbeat();
    request.followsRedirects = false;
    const auto promise = std::make_shared<std::promise<Result<HttpResponse>>>();
    auto future = promise->get_future();
    // If the heartbeat throws, destroying the client ends the call before the caller's state goes away.
    std::unique_ptr<HttpClient> client = borrowClient();
    client->send(std::move(request), {},
                 [promise](Result<HttpResponse> result) { promise->set_value(std::move(result)); });
    while (future.wait_for(kBeat) == std::future_status::timeout) heartbeat();
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(client));
    return future.get();
}

void sleepWatched(Millis length, const Heartbeat& heartbeat) {
    for (std::chrono::milliseconds left(length); left.count() > 0; left -= kBeat) {
        std::this_thread::sleep_for(std::min(left, kBeat));
        heartbeat();
    }
}

}  // namespace henge
