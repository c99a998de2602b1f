#include "core/net/ZooKeeperSession.h"

#include <zookeeper/zookeeper.h>

#include <condition_variable>
#include <mutex>

namespace henge {

namespace {

/// The client notices a silent server after two thirds of this.
constexpr int kSessionMillis = 9000;
constexpr std::chrono::seconds kHandshakeLimit{5};

}  // namespace

struct ZooKeeperSession::State {
    struct Call {
        State* state;
        ZooKeeperRead read;
        int code = ZOK;
    };

    static void onEvent(zhandle_t*, int type, int state, const char* path, void* context) {
        auto& self = *static_cast<State*>(context);
        if (type != ZOO_SESSION_EVENT) return self.listener.onWatchFired(path);
        const bool isUp = state == ZOO_CONNECTED_STATE;
        {
            const std::scoped_lock lock(self.mutex);
            (isUp ? self.hasConnected : self.isLost) = true;
            self.changed.notify_one();
        }
        if (!isUp) self.listener.onLost();
    }

    template <class Fill>
    static void complete(const void* context, int code, Fill fill) {
        auto& call = *static_cast<Call*>(const_cast<void*>(context));
        const std::scoped_lock lock(call.state->mutex);
        call.code = code;
        call.read.exists = code == ZOK;
        if (call.read.exists) fill(call.read);
        if (--call.state->numPending == 0) call.state->changed.notify_one();
    }

    static void onExistence(int code, const Stat*, const void* call) {
        complete(call, code, [](ZooKeeperRead&) {});
    }

    static void onChildren(int code, const String_vector* names, const void* call) {
        complete(call, code,
                 [&](ZooKeeperRead& read) { read.children.assign(names->data, names->data + names->count); });
    }

    static void onData(int code, const char* bytes, int size, const Stat* stat, const void* call) {
        complete(call, code, [&](ZooKeeperRead& read) {
            if (size > 0) read.data.assign(bytes, size);
            read.isEphemeral = stat->ephemeralOwner != 0;
            read.numChildren = stat->numChildren;
        });
    }

    int send(Call& call) const {
        const char* path = call.read.path.c_str();
        switch (call.read.kind) {
            case ZooKeeperRead::Kind::kExistence: return zoo_aexists(handle, path, 1, onExistence, &call);
            case ZooKeeperRead::Kind::kChildren: return zoo_aget_children(handle, path, 1, onChildren, &call);
            case ZooKeeperRead::Kind::kData: return zoo_aget(handle, path, 1, onData, &call);
        }
        return ZBADARGUMENTS;
    }

    std::string address;
    Listener listener;
    zhandle_t* handle = nullptr;
    std::mutex mutex;
    std::condition_variable_any changed;
    bool hasConnected = false;
    bool isLost = false;
    /// Here and not on the stack, since the client completes them as late as when it closes.
    std::vector<Call> calls;
    size_t numPending = 0;
};

ZooKeeperSession::ZooKeeperSession(const HostAndPort& address, Listener listener) : state_(std::make_unique<State>()) {
    static std::once_flag silenced;
    std::call_once(silenced, [] { zoo_set_debug_level(ZooLogLevel{}); });
    state_->address = address.str();
    state_->listener = std::move(listener);
    // The client splits at the last colon, and does not know brackets.
    const std::string target = fmt::format("{}:{}", address.host, address.port);
    state_->handle = zookeeper_init(target.c_str(), State::onEvent, kSessionMillis, nullptr, state_.get(), 0);
}

ZooKeeperSession::~ZooKeeperSession() {
    if (state_->handle) zookeeper_close(state_->handle);
}

Error ZooKeeperSession::lossError() const {
    return {ErrorCode::kUnavailable, fmt::format("The connection to ZooKeeper at {} was lost.", state_->address)};
}

Result<std::vector<ZooKeeperRead>> ZooKeeperSession::read(std::vector<ZooKeeperRead> reads,
                                                          const std::stop_token& stop) {
    State& state = *state_;
    std::unique_lock lock(state.mutex);
    if (!state.handle || !state.changed.wait_for(lock, stop, kHandshakeLimit, [&] { return state.hasConnected; })) {
        return failed(ErrorCode::kUnavailable, "ZooKeeper at {} does not grant a session.", state.address);
    }
    state.calls.clear();
    for (ZooKeeperRead& read : reads) state.calls.push_back({&state, std::move(read)});
    state.numPending = state.calls.size();
    lock.unlock();
    for (State::Call& call : state.calls) {
        if (const int code = state.send(call); code != ZOK) State::onExistence(code, nullptr, &call);
    }
    lock.lock();
    if (!state.changed.wait(lock, stop, [&] { return state.numPending == 0 || state.isLost; }) || state.isLost) {
        return tl::make_unexpected(lossError());
    }

    reads.clear();
    for (auto& [owner, read, code] : state.calls) {
        if (code == ZNOAUTH) {
            return failed(ErrorCode::kNotAllowed, "ZooKeeper does not let {} be read without credentials.", read.path);
        }
        if (code == ZCONNECTIONLOSS || code == ZOPERATIONTIMEOUT) return tl::make_unexpected(lossError());
        if (code != ZOK && code != ZNONODE) {
            return failed(ErrorCode::kUnavailable, "Cannot read {} from ZooKeeper: {}.", read.path, zerror(code));
        }
        reads.push_back(std::move(read));
    }
    return reads;
}

}  // namespace henge
