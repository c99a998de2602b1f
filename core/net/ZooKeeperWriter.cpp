#include "core/net/ZooKeeperWriter.h"

#include <algorithm>
#include "core/base/Text.h"
#include "core/net/NameLookup.h"

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;
using Outcome = ZooKeeperCall::Outcome;
using Status = ZooKeeperLink::Status;

constexpr Millis kProbePatience = 6 * kSecond;
constexpr Millis kLookupPatience = 2 * kSecond;
constexpr Millis kHandshakeLimit = 15 * kSecond;

}  // namespace

ZooKeeperWriter::ZooKeeperWriter(ZooKeeperAccess access, Listener listener, std::stop_token stop)
    : access_(std::move(access)), stop_(std::move(stop)) {
    const HostAndPort member = orThrow(access_.ensemble.findServingMember(kProbePatience, stop_));
    open(member, std::move(listener));
    if (!connects(kHandshakeLimit)) {
        fail(ErrorCode::kUnavailable, "ZooKeeper at {} does not grant a session.", member.str());
    }
    sessionId_ = link_->sessionId();
}

void ZooKeeperWriter::open(const HostAndPort& servingMember, Listener listener) {
    std::vector<HostAndPort> addresses = lookUpAddresses(access_.ensemble.members, kLookupPatience, stop_);
    std::erase(addresses, servingMember);
    addresses.insert(addresses.begin(), servingMember);
    const auto onWatchFired = [notify = std::move(listener.onWatchFired),
                               chrootSize = access_.ensemble.chroot.size()](const std::string& path) {
        if (path.size() > chrootSize) notify(path.substr(chrootSize));
    };
    link_ = std::make_unique<ZooKeeperLink>(addresses, access_, Listener{onWatchFired, std::move(listener.onLost)});
}

bool ZooKeeperWriter::connects(Millis patience) {
    const Status status = link_->awaitStatus(patience, stop_);
    if (stop_.stop_requested()) fail(ErrorCode::kCancelled, "The wait for ZooKeeper was cancelled.");
    if (status == Status::kExpired) fail(ErrorCode::kUnavailable, "The ZooKeeper session has expired.");
    if (status == Status::kRejected) {
        fail(ErrorCode::kNotAllowed, "ZooKeeper rejects credentials of the scheme \"{}\".", access_.authScheme);
    }
    return status == Status::kConnected;
}

void ZooKeeperWriter::awaitConnection(const std::function<void(const std::string&)>& onAway) {
    // An ensemble that is down keeps its sessions, so only time for which it serves counts against this one. It is
    // never told of its end by an ensemble that has lost its data or has moved to other addresses.
    for (Stopwatch sinceServing; !connects(kSecond);) {
        if (const auto member = access_.ensemble.findServingMember(kProbePatience, stop_); !member) {
            if (!connects(0)) onAway(member.error().message);
            sinceServing = {};
        } else if (sinceServing.elapsedMillis() > static_cast<double>(access_.sessionTimeout)) {
            fail(ErrorCode::kUnavailable, "ZooKeeper at {} does not take the session up again.", member->str());
        }
    }
}

std::vector<ZooKeeperCall> ZooKeeperWriter::tryAll(std::vector<ZooKeeperCall> calls) {
    const std::string& chroot = access_.ensemble.chroot;
    for (ZooKeeperCall& call : calls) call.path.insert(0, chroot);
    calls = orThrow(link_->run(std::move(calls), stop_));
    for (ZooKeeperCall& call : calls) call.path.erase(0, chroot.size());
    return calls;
}

std::vector<ZooKeeperCall> ZooKeeperWriter::requireAllowed(std::vector<ZooKeeperCall> replies) const {
    const auto refused = std::ranges::find(replies, Outcome::kNotAllowed, &ZooKeeperCall::outcome);
    if (refused == replies.end()) return replies;
    fail(ErrorCode::kNotAllowed, "ZooKeeper denies access to {} {}.", printable(refused->path),
         access_.credentials.empty() ? "without credentials" : "with these credentials");
}

std::vector<ZooKeeperCall> ZooKeeperWriter::run(std::vector<ZooKeeperCall> calls) {
    return requireAllowed(tryAll(std::move(calls)));
}

ZooKeeperCall ZooKeeperWriter::run(Kind kind, std::string path, std::string data) {
    return std::move(run({{kind, std::move(path), std::move(data)}}).front());
}

void ZooKeeperWriter::ensurePath(const std::string& path) {
    const std::string whole = access_.ensemble.chroot + path;
    std::vector<ZooKeeperCall> checks;
    for (size_t end = 1; end <= whole.size(); ++end) {
        if (end == whole.size() || whole[end] == '/') checks.push_back({Kind::kExistence, whole.substr(0, end)});
    }
    // Creating a node that exists is refused where its parent is closed, so they are looked at first.
    std::vector<ZooKeeperCall> creations;
    for (const ZooKeeperCall& check : orThrow(link_->run(std::move(checks), stop_))) {
        if (check.outcome == Outcome::kNoNode) creations.push_back({Kind::kCreatePersistent, check.path});
    }
    requireAllowed(orThrow(link_->run(std::move(creations), stop_)));
}

std::vector<std::string> ZooKeeperWriter::ensureAndList(const std::string& path) {
    while (true) {
        ZooKeeperCall listing = run(Kind::kChildren, path);
        if (listing.isDone()) return std::move(listing.children);
        ensurePath(path);
    }
}

}  // namespace henge
