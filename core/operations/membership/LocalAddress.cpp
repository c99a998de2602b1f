#include "core/operations/membership/LocalAddress.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
#include <array>
#include <memory>
#include <system_error>

namespace henge {

namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Addresses lookUp(const HostAndPort& address) {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found))
        fail(ErrorCode::kInvalidInput, "Cannot look up \"{}\": {}.", address.host, gai_strerror(code));
    return {found, freeaddrinfo};
}

std::string numericHostOf(const sockaddr* address, socklen_t length) {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(address, length, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    return host.data();
}

struct Socket {
    Socket(int family, int type) : descriptor(socket(family, type, 0)) {}
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { close(descriptor); }

    const int descriptor;
};

}  // namespace

std::string localAddressToward(const ZooKeeperEnsemble& ensemble, const std::stop_token& stop) {
    const HostAndPort member = orThrow(ensemble.findServingMember(5 * kSecond, stop));
    const Addresses remote = lookUp(member);
    // Connecting a datagram socket only chooses the route.
    const Socket probe(remote->ai_family, SOCK_DGRAM);
    sockaddr_storage storage{};
    auto* local = reinterpret_cast<sockaddr*>(&storage);
    socklen_t length = sizeof storage;
    if (connect(probe.descriptor, remote->ai_addr, remote->ai_addrlen) != 0 ||
        getsockname(probe.descriptor, local, &length) != 0) {
        fail(ErrorCode::kUnavailable, "There is no route to {}: {}.", member.str(),
             std::generic_category().message(errno));
    }
    return numericHostOf(local, length);
}

Result<> checkListenable(const HostAndPort& address) {
    return attempt([&] {
        const Addresses local = lookUp(address);
        if (const std::string host = numericHostOf(local->ai_addr, local->ai_addrlen);
            host == "0.0.0.0" || host == "::") {
            fail(ErrorCode::kInvalidInput, "The cluster cannot call {}. Give one address of this machine.", host);
        }
        const Socket probe(local->ai_family, SOCK_STREAM);
        const int isOn = 1;
        setsockopt(probe.descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, sizeof isOn);
        if (bind(probe.descriptor, local->ai_addr, local->ai_addrlen) == 0) return;
        if (errno == EADDRNOTAVAIL)
            fail(ErrorCode::kInvalidInput, "{} is not an address of this machine.", address.host);
        fail(ErrorCode::kUnavailable, "The node cannot listen on {}: {}.", address.str(),
             std::generic_category().message(errno));
    });
}

bool isLoopback(const std::string& host) {
    const Result<std::string> numeric = attempt([&] {
        const Addresses found = lookUp({host});
        return numericHostOf(found->ai_addr, found->ai_addrlen);
    });
    return numeric && (numeric->starts_with("127.") || *numeric == "::1");
}

}  // namespace henge
