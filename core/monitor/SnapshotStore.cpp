#include "core/monitor/SnapshotStore.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/base/Platform.h"
#include "core/monitor/SnapshotBuilder.h"

namespace henge {

struct SnapshotStore::State {
    /// Under a stream of changes, snapshots are at least this far apart, and further where each is costly.
    static constexpr std::chrono::milliseconds kPause{20};
    static constexpr std::chrono::milliseconds kLongPause{100};

    static constexpr size_t kLargeCluster = 100'000;
    static constexpr Millis kTidyingPeriod = 2 * kSecond;

    explicit State(MetadataStore metadataStore) : builder(metadataStore), latest(builder.publish()) {}

    void run(const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        while (wake.wait(lock, stop, [&] { return !pending.empty(); }) && !stop.stop_requested()) {
            auto batch = std::exchange(pending, {});
            lock.unlock();
            for (auto& [event, time] : batch) builder.apply(std::move(event), time);
            auto snapshot = builder.publish();
            lock.lock();
            latest.swap(snapshot);
            numShown += batch.size();
            shown.notify_all();
            // Freeing a large snapshot must not hold up `latest`.
            lock.unlock();
            tidyAfter(std::move(snapshot));
            lock.lock();
            wake.wait_for(lock, stop, latest->segments.size() < kLargeCluster ? kPause : kLongPause,
                          [&] { return numWaiters > 0 && !pending.empty(); });
        }
    }

    /// Reading and judging a large cluster leaves hundreds of megabytes free in each thread's heap.
    void tidyAfter(std::shared_ptr<const ClusterSnapshot> earlier) {
        const bool isLarge = earlier->segments.size() >= kLargeCluster;
        earlier.reset();
        if (!isLarge || sinceTidying.elapsedMillis() < kTidyingPeriod) return;
        releaseFreeMemory();
        sinceTidying = {};
    }

    template <class Condition>
    void waitUntil(Condition condition) {
        std::unique_lock lock(mutex);
        ++numWaiters;
        wake.notify_one();
        shown.wait(lock, condition);
        --numWaiters;
    }

    SnapshotBuilder builder;
    Stopwatch sinceTidying;
    std::mutex mutex;
    std::condition_variable_any wake;
    std::condition_variable shown;
    std::vector<std::pair<ClusterEvent, Millis>> pending;
    std::shared_ptr<const ClusterSnapshot> latest;
    size_t numPosted = 0;
    size_t numShown = 0;
    size_t numWaiters = 0;
    std::jthread thread{[this](const std::stop_token& stop) { run(stop); }};
};

SnapshotStore::SnapshotStore(MetadataStore metadataStore) : state_(std::make_unique<State>(metadataStore)) {}

SnapshotStore::~SnapshotStore() = default;

void SnapshotStore::post(ClusterEvent event) {
    const std::scoped_lock lock(state_->mutex);
    state_->pending.emplace_back(std::move(event), now());
    ++state_->numPosted;
    if (state_->pending.size() == 1) state_->wake.notify_one();
}

void SnapshotStore::flush() {
    std::optional<size_t> target;
    state_->waitUntil([&] {
        if (!target) target = state_->numPosted;
        return state_->numShown >= *target;
    });
}

std::shared_ptr<const ClusterSnapshot> SnapshotStore::latest() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->latest;
}

std::shared_ptr<const ClusterSnapshot> SnapshotStore::settled() const {
    std::shared_ptr<const ClusterSnapshot> snapshot;
    state_->waitUntil([&] { return (snapshot = state_->latest)->isSettled(); });
    return snapshot;
}

}  // namespace henge
