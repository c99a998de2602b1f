#include "core/net/NameLookup.h"

#include <netdb.h>
#include <algorithm>
#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace henge {

namespace {

struct Lookups {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::vector<HostAndPort> found;
    size_t numEnded = 0;
};

std::vector<HostAndPort> lookUp(const HostAndPort& host) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (getaddrinfo(host.host.c_str(), nullptr, &hints, &first) != 0) return {};
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
    std::vector<HostAndPort> addresses;
    for (const addrinfo* each = first; each; each = each->ai_next) {
        std::array<char, NI_MAXHOST> text{};
        if (getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0) {
            addresses.push_back({text.data(), host.port});
        }
    }
    return addresses;
}

}  // namespace

std::vector<HostAndPort> lookUpAddresses(const std::vector<HostAndPort>& hosts, Millis patience,
                                         const std::stop_token& stop) {
    const auto lookups = std::make_shared<Lookups>();
    for (const HostAndPort& host : hosts) {
        // Detached, because a name lookup cannot be interrupted.
        std::thread([lookups, host] {
            const std::vector<HostAndPort> addresses = lookUp(host);
            const std::scoped_lock lock(lookups->mutex);
            for (const HostAndPort& address : addresses) {
                if (std::ranges::count(lookups->found, address) == 0) lookups->found.push_back(address);
            }
            ++lookups->numEnded;
            lookups->changed.notify_one();
        }).detach();
    }
    std::unique_lock lock(lookups->mutex);
    lookups->changed.wait_for(lock, stop, std::chrono::milliseconds(patience),
                              [&] { return lookups->numEnded == hosts.size(); });
    return lookups->found;
}

}  // namespace henge
