#include "core/node/PollLog.h"

namespace henge {

void PollLog::note(const std::string& address, int change) {
    const std::scoped_lock lock(mutex_);
    const Millis time = now();
    std::erase_if(peers_,
                  [&](const auto& each) { return each.second.numOpen == 0 && each.second.lastSeenAt < time - kHour; });
    Peer& peer = peers_[address];
    peer = {peer.numOpen + change, time};
}

std::map<std::string, PollLog::Peer> PollLog::peers() const {
    const std::scoped_lock lock(mutex_);
    return peers_;
}

}  // namespace henge
