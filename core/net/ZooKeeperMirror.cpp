#include "core/net/ZooKeeperMirror.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/net/Gzip.h"
#include "core/net/ZooKeeperSession.h"

namespace henge {

namespace {

using Kind = ZooKeeperRead::Kind;

/// A wrong address should be reported soon, and a slow network should still get through.
constexpr Millis kFirstPatience = 4 * kSecond;
constexpr Millis kLaterPatience = 10 * kSecond;
constexpr Millis kFirstPause = 100;
constexpr Millis kLongestPause = 2 * kSecond;

/// What one listener follows, which of it must be read again, and what it has yet to be told.
class Subscription {
public:
    Subscription(const std::vector<ZooKeeperSubtree>& subtrees, std::stop_token stop,
                 ZooKeeperMirror::Listener listener)
        : stop_(std::move(stop)), listener_(std::move(listener)) {
        for (const auto& [root, depth] : subtrees) entries_[root] = {.depth = depth, .isRoot = true};
        markAllDirty();
    }

    bool isStopped() const { return stop_.stop_requested(); }

    void markDirty(const std::string& path) {
        if (const auto entry = entries_.find(path); entry != entries_.end()) {
            due_[path] = entry->second.depth > 0 ? Kind::kChildren : Kind::kData;
        }
    }

    std::map<std::string, Kind> takeDueReads() { return std::exchange(due_, {}); }

    void take(const std::string& path, ZooKeeperRead read) {
        const auto found = entries_.find(path);
        if (found == entries_.end()) return;
        Entry& entry = found->second;
        if (read.kind == Kind::kExistence) {
            if (read.exists) markDirty(path);
        } else if (!read.exists) {
            forget(path);
        } else if (read.kind == Kind::kData) {
            entry.wasReported = true;
            changes_.nodes[path] = {inflatedIfGzip(std::move(read.data), ZooKeeperMirror::kMaxNodeBytes),
                                    read.isEphemeral};
        } else {
            if (entry.isRoot) owesCall_ |= changes_.existingRoots.insert(path).second;
            takeChildren(path, entry, {read.children.begin(), read.children.end()});
        }
    }

    void deliver() {
        if (!std::exchange(owesCall_, false) && changes_.nodes.empty()) return;
        listener_(ZooKeeperChanges{std::exchange(changes_.nodes, {}), changes_.existingRoots});
    }

    void lose(const Error& error) {
        markAllDirty();
        listener_(tl::make_unexpected(error));
    }

private:
    struct Entry {
        /// Levels down to the nodes whose data is wanted.
        int depth = 0;
        bool isRoot = false;
        bool wasReported = false;
        std::set<std::string> children;
    };

    void markAllDirty() {
        owesCall_ = true;
        for (const auto& [path, entry] : entries_) markDirty(path);
    }

    void takeChildren(const std::string& path, Entry& entry, std::set<std::string> names) {
        for (const std::string& name : std::exchange(entry.children, std::move(names))) {
            if (!entry.children.contains(name)) forget(fmt::format("{}/{}", path, name));
        }
        for (const std::string& name : entry.children) {
            const std::string child = fmt::format("{}/{}", path, name);
            if (entries_.try_emplace(child, Entry{entry.depth - 1}).second) markDirty(child);
        }
    }

    void forget(const std::string& path) {
        const auto found = entries_.find(path);
        if (found == entries_.end()) return;
        takeChildren(path, found->second, {});
        if (found->second.wasReported) changes_.nodes[path] = std::nullopt;
        if (found->second.isRoot) {
            owesCall_ |= changes_.existingRoots.erase(path) > 0;
            due_[path] = Kind::kExistence;  // The only read that can watch a missing node.
        } else {
            entries_.erase(found);
            due_.erase(path);
            // It may be back already, with the parent's watch spent on the removal.
            const std::string parent = path.substr(0, path.rfind('/'));
            if (entries_.at(parent).children.contains(path.substr(parent.size() + 1))) markDirty(parent);
        }
    }

    std::stop_token stop_;
    ZooKeeperMirror::Listener listener_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, Kind> due_;
    ZooKeeperChanges changes_;
    bool owesCall_ = true;
};

}  // namespace

struct ZooKeeperMirror::State {
    explicit State(ZooKeeperAccess target) : access(std::move(target)) {}

    void run(const std::stop_token& stop) {
        for (Millis patience = kFirstPatience; !stop.stop_requested(); patience = kLaterPatience) {
            const Result<HostAndPort> member = access.ensemble.findServingMember(patience, stop);
            // The session closes only after the listeners have heard, since closing can take a while.
            std::optional<ZooKeeperSession> session;
            if (member) session.emplace(*member, listener(), access.credentials);
            const Error error = member ? serve(*session, stop) : member.error();
            if (stop.stop_requested()) return;
            takeNews();
            for (Subscription& subscription : subscriptions) subscription.lose(error);
            session.reset();

            std::unique_lock lock(mutex);
            isLost = false;
            changed.wait_for(lock, stop, std::chrono::milliseconds(pause), [&] { return !added.empty(); });
            pause = std::min(2 * pause, kLongestPause);
        }
    }

    ZooKeeperSession::Listener listener() {
        return {[this](std::string path) { notify([&] { fired.insert(std::move(path)); }); },
                [this] { notify([&] { isLost = true; }); }};
    }

    template <class Change>
    void notify(Change change) {
        const std::scoped_lock lock(mutex);
        change();
        changed.notify_one();
    }

    void takeNews() {
        std::erase_if(subscriptions, [](const Subscription& each) { return each.isStopped(); });
        const std::scoped_lock lock(mutex);
        for (Subscription& subscription : std::exchange(added, {})) subscriptions.push_back(std::move(subscription));
        for (const std::string& path : std::exchange(fired, {})) {
            for (Subscription& subscription : subscriptions)
                subscription.markDirty(path.substr(access.ensemble.chroot.size()));
        }
    }

    /// Returns why it ended.
    Error serve(ZooKeeperSession& session, const std::stop_token& stop) {
        while (true) {
            takeNews();
            if (const Result<> done = catchUp(session, stop); !done) return done.error();
            for (Subscription& subscription : subscriptions) subscription.deliver();
            pause = kFirstPause;
            std::unique_lock lock(mutex);
            changed.wait(lock, stop, [&] { return isLost || !fired.empty() || !added.empty(); });
            if (isLost || stop.stop_requested()) return session.lossError();
        }
    }

    /// Takes one round trip for each level of the tree, however many nodes it has.
    Result<> catchUp(ZooKeeperSession& session, const std::stop_token& stop) {
        while (true) {
            std::vector<ZooKeeperRead> reads;
            std::vector<Subscription*> readers;
            for (Subscription& subscription : subscriptions) {
                for (const auto& [path, kind] : subscription.takeDueReads()) {
                    reads.push_back({kind, access.ensemble.chroot + path});
                    readers.push_back(&subscription);
                }
            }
            if (reads.empty()) return {};
            auto replies = session.read(std::move(reads), stop);
            if (!replies) return tl::make_unexpected(replies.error());
            for (size_t i = 0; i < readers.size(); ++i) {
                const std::string path = (*replies)[i].path.substr(access.ensemble.chroot.size());
                readers[i]->take(path, std::move((*replies)[i]));
            }
        }
    }

    ZooKeeperAccess access;
    std::vector<Subscription> subscriptions;
    Millis pause = kFirstPause;

    std::mutex mutex;
    std::condition_variable_any changed;
    std::vector<Subscription> added;
    std::set<std::string> fired;
    bool isLost = false;

    std::jthread thread{[this](const std::stop_token& stop) { run(stop); }};
};

ZooKeeperMirror::ZooKeeperMirror(ZooKeeperAccess access) : state_(std::make_unique<State>(std::move(access))) {}

ZooKeeperMirror::~ZooKeeperMirror() = default;

void ZooKeeperMirror::follow(const std::vector<ZooKeeperSubtree>& subtrees, const std::stop_token& stop,
                             Listener listener) {
    state_->notify([&] { state_->added.emplace_back(subtrees, stop, std::move(listener)); });
}

}  // namespace henge
