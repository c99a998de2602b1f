#include "core/diagnosis/forecast/QueueReport.h"

#include <array>
#include "core/base/Units.h"

namespace henge {

namespace {

using Basis = ServerQueue::Basis;
using Stage = QueueEntry::Stage;

constexpr Millis kLongestWindow = 5 * kMinute;
/// Less than this is too little to tell a rate from.
constexpr Millis kShortestWindow = 2 * kSecond;
constexpr int64_t kFewestLoads = 2;

int64_t sizeOf(const QueueEntry& entry, Inquiry& inquiry) {
    if (entry.numBytes >= 0 || !entry.segment || inquiry.snapshot().usedSegments.hasData()) return entry.numBytes;
    const Answer* used =
        inquiry.read({Question::Topic::kUsedSegments, inquiry.coordinator(), entry.segment->dataSource},
                     "the sizes of the queued segments");
    if (!used) return -1;
    const auto found = std::ranges::lower_bound(used->segments, *entry.segment, {}, &UsedSegment::id);
    return found != used->segments.end() && found->id == *entry.segment ? found->numBytes : -1;
}

void addEntries(Inquiry& inquiry, const Fleet& fleet, std::span<const QueueEntry> queue,
                std::vector<PlacedEntry>& entries) {
    const Name server = queue.front().server;
    const bool tellsStages = inquiry.snapshot().isStandalone;
    const std::vector<RankedEntry> ranked = rankQueue(inquiry, fleet, server);
    const ServerState* state = inquiry.snapshot().findHistorical(server);
    const bool canAsk = !ranked.empty() && state && state->unreachableBecause.empty();
    const std::optional<int64_t> numThreads = canAsk ? numLoadingThreads(inquiry, server) : std::nullopt;
    int64_t position = 0;
    for (const RankedEntry& each : ranked) {
        PlacedEntry& entry = entries.emplace_back(PlacedEntry{*each.entry, ++position, each.purpose});
        if (tellsStages) entry.isWorkedOn = entry.stage == Stage::kWorking;
        if (numThreads) entry.isWorkedOn = position <= *numThreads;
    }
    for (const QueueEntry& entry : queue) {
        if (entry.stage == Stage::kFailed) entries.push_back({entry, 0, {}, false});
    }
    if (tellsStages) return;
    // Failing loads come last and by name, so that their rows hold still.
    const auto failing = std::ranges::stable_partition(std::span(entries).last(queue.size()), std::not_fn(isFailing));
    std::ranges::sort(failing, {}, &QueueEntry::subject);
}

/// Only time in which the server had something to load counts: since the oldest load that still waits was first seen.
void observe(const Inquiry& inquiry, Millis busySince, ServerQueue& queue) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    const ServerState* server = snapshot.findHistorical(queue.server);
    if (!server || server->inventory.state != Freshness::State::kLive) return;
    const std::vector<Activity>& history = *snapshot.activity;
    if (!history.empty() && history.front().serial > 1) busySince = std::max(busySince, history.front().time);

    const Millis start = std::max(busySince, inquiry.now() - kLongestWindow);
    Millis lastFinish = busySince;
    Holding finished;
    for (const Activity& each : history) {
        if (each.kind != Activity::Kind::kLoaded || each.server != queue.server) continue;
        lastFinish = std::max(lastFinish, each.time);
        if (each.time > start) finished.add(1, each.numBytes);
    }
    // No rate from before a stall says when it will end.
    if (inquiry.now() - lastFinish >= kMinute) {
        queue.stalledFor = inquiry.now() - lastFinish;
        return;
    }
    const auto window = static_cast<double>(inquiry.now() - start);
    if (window < kShortestWindow || finished.numSegments < kFewestLoads || finished.numBytes <= 0) return;
    queue.basis = Basis::kObserved;
    queue.bytesPerSecond = static_cast<double>(finished.numBytes) * kSecond / window;
    const double timeLeft = queue.bytesToLoad ? window * *queue.bytesToLoad / finished.numBytes
                                              : window * queue.numToLoad / finished.numSegments;
    if (timeLeft < static_cast<double>(kEternity.end)) queue.timeLeft = static_cast<Millis>(timeLeft);
}

void askDruid(Inquiry& inquiry, ServerQueue& queue) {
    const auto told = inquiry.read(
        {Question::Topic::kQueueSizes, inquiry.coordinator()}, "the sizes of the queues", [&](const Json& queues) {
            const Json& own = queues[queue.server.str()];
            return std::pair(own.integerOr("segmentsToLoadSize", 0), own.integerOr("expectedLoadTimeMillis", 0));
        });
    // Druid expects 0 of a server that has never finished a load.
    if (!told || told->first <= 0 || told->second <= 0) return;
    const auto [numBytes, expected] = *told;
    queue.basis = Basis::kDruid;
    queue.bytesPerSecond = static_cast<double>(numBytes) * kSecond / expected;
    // The answer may be older than the queue.
    const double timeLeft = static_cast<double>(expected) * queue.bytesToLoad.value_or(numBytes) / numBytes;
    if (timeLeft < static_cast<double>(kEternity.end)) queue.timeLeft = static_cast<Millis>(timeLeft);
}

ServerQueue summarise(Inquiry& inquiry, std::span<PlacedEntry> entries) {
    ServerQueue queue{.server = entries.front().server};
    Millis busySince = inquiry.now();
    bool hasSoundLoad = false;
    for (PlacedEntry& entry : entries) {
        entry.numBytes = sizeOf(entry, inquiry);
        entry.age = inquiry.now() - entry.firstSeenAt;
        if (isFailing(entry)) ++queue.numFailed;
        if (entry.stage == Stage::kFailed) continue;
        hasSoundLoad |= entry.action == SegmentAction::kLoad && !isFailing(entry);
        if (entry.action == SegmentAction::kDrop) {
            ++queue.numToDrop;
        } else {
            ++queue.numToLoad;
            if (entry.numBytes < 0) queue.bytesToLoad.reset();
            if (queue.bytesToLoad) *queue.bytesToLoad += entry.numBytes;
            if (entry.numAttempts == 1) busySince = std::min(busySince, entry.firstSeenAt);
        }
    }
    if (!hasSoundLoad) return queue;
    observe(inquiry, busySince, queue);
    if (queue.basis == Basis::kUnknown && !queue.stalledFor) askDruid(inquiry, queue);
    return queue;
}

}  // namespace

std::string_view PlacedEntry::stateName() const {
    if (stage == Stage::kFailed) return failure.empty() ? "Left the queue" : "Failed";
    if (isFailing(*this)) return "Tried again";
    if (!isWorkedOn) return "Queued";
    if (!*isWorkedOn) return "Waiting";
    return action == SegmentAction::kLoad ? "Loading" : "Dropping";
}

std::string_view PlacedEntry::purposeName() const {
    constexpr std::array<std::string_view, 4> kNames{"drop", "first copy", "replica", "move"};
    return stage == Stage::kFailed ? "" : kNames[static_cast<size_t>(purpose)];
}

std::string ServerQueue::remark() const {
    if (stalledFor) return "No load has finished in " + formatAge(*stalledFor);
    if (basis == Basis::kUnknown && numFailed > 0) return "Loads fail";
    if (basis == Basis::kUnknown) return numToLoad > 0 ? "Too few loads have finished to tell" : "";
    return basis == Basis::kObserved ? "As observed" : "As Druid expects";
}

bool isFailing(const QueueEntry& entry) {
    return entry.stage == Stage::kFailed || entry.numAttempts > 1 || !entry.failure.empty();
}

QueueReport reportQueues(Inquiry& inquiry) {
    QueueReport report;
    const std::vector<QueueEntry>& all = *inquiry.snapshot().queue;
    if (all.empty()) return report;
    const Fleet fleet = Fleet::of(inquiry);
    report.entries.reserve(all.size());
    for (auto begin = all.begin(), end = begin; begin != all.end(); begin = end) {
        while (end != all.end() && end->server == begin->server) ++end;
        const size_t first = report.entries.size();
        addEntries(inquiry, fleet, {begin, end}, report.entries);
        report.servers.push_back(summarise(inquiry, std::span(report.entries).subspan(first)));
    }
    return report;
}

}  // namespace henge
