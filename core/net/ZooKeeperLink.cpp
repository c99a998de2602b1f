#include "core/net/ZooKeeperLink.h"

#include <fmt/format.h>
#include <zookeeper/zookeeper.h>
#include <condition_variable>
#include <list>
#include <mutex>

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;
using Outcome = ZooKeeperCall::Outcome;

std::optional<Outcome> outcomeOf(int code) {
    switch (code) {
        case ZOK: return Outcome::kDone;
        case ZNONODE: return Outcome::kNoNode;
        case ZNODEEXISTS: return Outcome::kNodeExists;
        case ZNOAUTH: return Outcome::kNotAllowed;
        case ZNOTEMPTY: return Outcome::kNotEmpty;
        default: return std::nullopt;
    }
}

bool meansLoss(int code) {
    return code == ZCONNECTIONLOSS || code == ZOPERATIONTIMEOUT || code == ZSESSIONEXPIRED || code == ZSESSIONMOVED ||
           code == ZINVALIDSTATE || code == ZCLOSING || code == ZAUTHFAILED;
}

void takeStat(ZooKeeperCall& call, const Stat& stat) {
    call.owner = stat.ephemeralOwner;
    call.creation = stat.czxid;
    call.numChildren = stat.numChildren;
    call.numDataBytes = stat.dataLength;
    call.version = stat.version;
    call.createdAt = stat.ctime;
    call.modifiedAt = stat.mtime;
}

}  // namespace

struct ZooKeeperLink::State {
    struct Flight {
        State* state;
        ZooKeeperCall call;
        int code = ZOK;
    };

    static void onEvent(zhandle_t*, int type, int state, const char* path, void* context) {
        auto& self = *static_cast<State*>(context);
        if (type != ZOO_SESSION_EVENT) return self.listener.onWatchFired(path);
        const Status status = state == ZOO_CONNECTED_STATE         ? Status::kConnected
                              : state == ZOO_EXPIRED_SESSION_STATE ? Status::kExpired
                              : state == ZOO_AUTH_FAILED_STATE     ? Status::kRejected
                                                                   : Status::kConnecting;
        {
            const std::scoped_lock lock(self.mutex);
            self.status = status;
            self.numLosses += status != Status::kConnected;
            self.changed.notify_one();
        }
        if (status != Status::kConnected) self.listener.onLost();
    }

    template <class Fill>
    static void complete(const void* context, int code, Fill fill) {
        auto& flight = *static_cast<Flight*>(const_cast<void*>(context));
        const std::scoped_lock lock(flight.state->mutex);
        flight.code = code;
        if (code == ZOK) fill(flight.call);
        if (--flight.state->numPending == 0) flight.state->changed.notify_one();
    }

    static void onDone(int code, const void* flight) {
        complete(flight, code, [](ZooKeeperCall&) {});
    }

    static void onCreated(int code, const char*, const void* flight) { onDone(code, flight); }

    static void onStat(int code, const Stat* stat, const void* flight) {
        complete(flight, code, [&](ZooKeeperCall& call) { takeStat(call, *stat); });
    }

    static void onChildren(int code, const String_vector* names, const void* flight) {
        complete(flight, code,
                 [&](ZooKeeperCall& call) { call.children.assign(names->data, names->data + names->count); });
    }

    static void onData(int code, const char* bytes, int size, const Stat* stat, const void* flight) {
        complete(flight, code, [&](ZooKeeperCall& call) {
            if (size > 0) call.data.assign(bytes, size);
            takeStat(call, *stat);
        });
    }

    int send(Flight& flight) const {
        const char* path = flight.call.path.c_str();
        const char* bytes = flight.call.data.data();
        const auto size = static_cast<int>(flight.call.data.size());
        const int watch = flight.call.leavesWatch ? 1 : 0;
        const auto create = [&](int mode) {
            return zoo_acreate(handle, path, bytes, size, rights, mode, onCreated, &flight);
        };
        switch (flight.call.kind) {
            case Kind::kExistence: return zoo_aexists(handle, path, watch, onStat, &flight);
            case Kind::kChildren: return zoo_aget_children(handle, path, watch, onChildren, &flight);
            case Kind::kData: return zoo_aget(handle, path, watch, onData, &flight);
            case Kind::kCreatePersistent: return create(ZOO_PERSISTENT);
            case Kind::kCreateEphemeral: return create(ZOO_EPHEMERAL);
            case Kind::kSet: return zoo_aset(handle, path, bytes, size, -1, onStat, &flight);
            case Kind::kRemove: return zoo_adelete(handle, path, -1, onDone, &flight);
        }
        return ZBADARGUMENTS;
    }

    Listener listener;
    zhandle_t* handle = nullptr;
    const ACL_vector* rights = nullptr;
    std::mutex mutex;
    std::condition_variable_any changed;
    Status status = Status::kConnecting;
    int64_t numLosses = 0;
    /// Here and not on the stack, since the client completes them as late as when it closes.
    std::list<std::vector<Flight>> flights;
    size_t numPending = 0;
};

ZooKeeperLink::ZooKeeperLink(const std::vector<HostAndPort>& addresses, const ZooKeeperAccess& access,
                             Listener listener)
    : state_(std::make_unique<State>()) {
    static std::once_flag prepared;
    std::call_once(prepared, [] {
        zoo_set_debug_level(ZooLogLevel{});
        zoo_deterministic_conn_order(1);
    });
    state_->listener = std::move(listener);
    state_->rights = access.isPrivate ? &ZOO_CREATOR_ALL_ACL : &ZOO_OPEN_ACL_UNSAFE;
    // The client splits at the last colon, and does not know brackets.
    std::string targets;
    for (const auto& [host, port] : addresses)
        targets += fmt::format("{}{}:{}", targets.empty() ? "" : ",", host, port);
    state_->handle = zookeeper_init(targets.c_str(), State::onEvent, static_cast<int>(access.sessionTimeout), nullptr,
                                    state_.get(), 0);
    if (!state_->handle) {
        state_->status = Status::kExpired;
    } else if (!access.credentials.empty()) {
        zoo_add_auth(state_->handle, access.authScheme.c_str(), access.credentials.data(),
                     static_cast<int>(access.credentials.size()), nullptr, nullptr);
    }
}

ZooKeeperLink::~ZooKeeperLink() {
    if (state_->handle) zookeeper_close(state_->handle);
}

ZooKeeperLink::Status ZooKeeperLink::awaitStatus(Millis patience, const std::stop_token& stop) {
    std::unique_lock lock(state_->mutex);
    state_->changed.wait_for(lock, stop, std::chrono::milliseconds(patience),
                             [&] { return state_->status != Status::kConnecting; });
    return state_->status;
}

int64_t ZooKeeperLink::sessionId() const { return zoo_client_id(state_->handle)->client_id; }

Result<std::vector<ZooKeeperCall>> ZooKeeperLink::run(std::vector<ZooKeeperCall> calls, const std::stop_token& stop) {
    const auto lost = failed(ErrorCode::kUnavailable, "The connection to ZooKeeper was lost.");
    State& state = *state_;
    std::unique_lock lock(state.mutex);
    if (state.status != Status::kConnected) return lost;
    const int64_t numEarlierLosses = state.numLosses;
    std::vector<State::Flight>& flights = state.flights.emplace_back();
    for (ZooKeeperCall& call : std::exchange(calls, {})) flights.push_back({&state, std::move(call)});
    state.numPending += flights.size();
    lock.unlock();
    for (State::Flight& flight : flights) {
        if (const int code = state.send(flight); code != ZOK) State::onDone(code, &flight);
    }
    lock.lock();
    state.changed.wait(lock, stop, [&] { return state.numPending == 0 || state.numLosses != numEarlierLosses; });
    if (stop.stop_requested()) return failed(ErrorCode::kCancelled, "The call to ZooKeeper was cancelled.");
    if (state.numPending > 0) return lost;

    auto landed = std::exchange(state.flights, {});
    for (auto& [owner, call, code] : landed.back()) {
        if (meansLoss(code)) return lost;
        const std::optional<Outcome> outcome = outcomeOf(code);
        if (!outcome) return failed(ErrorCode::kIo, "ZooKeeper fails a call on {}: {}.", call.path, zerror(code));
        call.outcome = *outcome;
        calls.push_back(std::move(call));
    }
    return calls;
}

}  // namespace henge
