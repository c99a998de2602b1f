#pragma once

#include <cstdint>
#include <thread>

namespace henge {

/// Relays one connection at a time to a port on loopback, and cuts each after some bytes of answers.
class FaultyLink {
public:
    FaultyLink(uint16_t target, size_t numBytesPerConnection);
    ~FaultyLink();

    uint16_t port() const { return port_; }

private:
    int listener_;
    uint16_t port_ = 0;
    std::jthread thread_;
};

}  // namespace henge
