#include "core/net/ZooKeeperSession.h"

namespace henge {

namespace {

/// The client notices a silent server after two thirds of this.
constexpr Millis kSessionTimeout = 9 * kSecond;
constexpr Millis kHandshakeLimit = 5 * kSecond;

ZooKeeperCall::Kind callKindOf(ZooKeeperRead::Kind kind) {
    if (kind == ZooKeeperRead::Kind::kExistence) return ZooKeeperCall::Kind::kExistence;
    return kind == ZooKeeperRead::Kind::kChildren ? ZooKeeperCall::Kind::kChildren : ZooKeeperCall::Kind::kData;
}

}  // namespace

ZooKeeperSession::ZooKeeperSession(const HostAndPort& address, Listener listener, const std::string& credentials)
    : address_(address.str()),
      user_(credentials.substr(0, credentials.find(':'))),
      link_({address}, {.sessionTimeout = kSessionTimeout, .credentials = credentials}, std::move(listener)) {}

Error ZooKeeperSession::lossError() const {
    return {ErrorCode::kUnavailable, fmt::format("The connection to ZooKeeper at {} was lost.", address_)};
}

Result<std::vector<ZooKeeperRead>> ZooKeeperSession::read(std::vector<ZooKeeperRead> reads,
                                                          const std::stop_token& stop) {
    if (!hasConnected_ && link_.awaitStatus(kHandshakeLimit, stop) != ZooKeeperLink::Status::kConnected) {
        return failed(ErrorCode::kUnavailable, "ZooKeeper at {} does not grant a session.", address_);
    }
    hasConnected_ = true;
    std::vector<ZooKeeperCall> calls;
    calls.reserve(reads.size());
    for (const ZooKeeperRead& read : reads) calls.push_back({callKindOf(read.kind), read.path});
    auto replies = link_.run(std::move(calls), stop);
    if (!replies && replies.error().code != ErrorCode::kIo) return tl::make_unexpected(lossError());
    if (!replies) return failed(ErrorCode::kUnavailable, "{}", replies.error().message);

    for (size_t i = 0; i < reads.size(); ++i) {
        ZooKeeperCall& reply = (*replies)[i];
        if (reply.outcome == ZooKeeperCall::Outcome::kNotAllowed) {
            if (user_.empty())
                return failed(ErrorCode::kNotAllowed, "ZooKeeper does not let {} be read without credentials.",
                              reply.path);
            // Digest auth takes any password, and makes another identity of a wrong one.
            return failed(
                ErrorCode::kNotAllowed,
                "ZooKeeper does not let \"{}\" read {}: the password is wrong, or the user lacks the permission.",
                user_, reply.path);
        }
        reads[i].exists = reply.isDone();
        reads[i].children = std::move(reply.children);
        reads[i].data = std::move(reply.data);
        reads[i].isEphemeral = reply.owner != 0;
        reads[i].numChildren = reply.numChildren;
    }
    return reads;
}

}  // namespace henge
