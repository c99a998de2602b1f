#include "tests/core/node/storage/FaultyLink.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "core/base/Result.h"

namespace henge {

namespace {

sockaddr_in loopback(uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/// The bytes passed on; 0 at the end.
size_t pass(int from, int to, size_t maxBytes) {
    std::array<char, 4096> buffer;
    const ssize_t size = ::read(from, buffer.data(), std::min(buffer.size(), maxBytes));
    return size > 0 && ::send(to, buffer.data(), size, MSG_NOSIGNAL) == size ? size : 0;
}

void relay(int client, uint16_t target, size_t numLeft, const std::stop_token& stop) {
    const int server = ::socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address = loopback(target);
    bool isOpen = ::connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    while (isOpen && numLeft > 0 && !stop.stop_requested()) {
        std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
        ::poll(ends.data(), ends.size(), 20);
        if (ends[0].revents != 0) {
            isOpen = pass(client, server, SIZE_MAX) > 0;
        } else if (ends[1].revents != 0) {
            const size_t numPassed = pass(server, client, numLeft);
            numLeft -= numPassed;
            isOpen = numPassed > 0;
        }
    }
    ::close(server);
    ::close(client);
}

}  // namespace

FaultyLink::FaultyLink(uint16_t target, size_t numBytesPerConnection) : listener_(::socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (listener_ < 0 || ::bind(listener_, generic, size) != 0 || ::listen(listener_, 8) != 0 ||
        ::getsockname(listener_, generic, &size) != 0) {
        fail(ErrorCode::kIo, "Cannot listen on loopback.");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this, target, numBytesPerConnection](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            pollfd waiting{listener_, POLLIN, 0};
            if (::poll(&waiting, 1, 20) > 0)
                relay(::accept(listener_, nullptr, nullptr), target, numBytesPerConnection, stop);
        }
    });
}

FaultyLink::~FaultyLink() {
    thread_ = {};
    ::close(listener_);
}

}  // namespace henge
