#pragma once

#include <stop_token>
#include "core/base/Result.h"

namespace henge {

class Connection;

/// jute.maxbuffer: a Java client drops its connection on any longer answer, be it a node's data or a listing.
struct BufferLimit {
    static constexpr int64_t kDefaultBytes = 0xfffff;
    /// From this share of the limit on, a size counts as close to it.
    static constexpr double kCloseShare = 0.8;

    int64_t numBytes = kDefaultBytes;
    /// Otherwise it is ZooKeeper's default.
    bool isCoordinators = false;

    double shareOf(int64_t size) const { return static_cast<double>(size) / static_cast<double>(numBytes); }
    bool isClose(int64_t size) const { return shareOf(size) >= kCloseShare; }
    bool isExceeded(int64_t size) const { return size > numBytes; }

    /// From the leading Coordinator's properties. Blocks.
    static Result<BufferLimit> ask(Connection& connection, const std::stop_token& stop);
};

}  // namespace henge
