#include "core/node/cluster/SegmentAnnouncer.h"

#include <algorithm>
#include "core/base/Log.h"
#include "core/base/Units.h"
#include "core/net/Gzip.h"

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;
using Outcome = ZooKeeperCall::Outcome;

/// A server hangs up on a request of 1 MiB.
constexpr size_t kMaxNodeBytes = 1'000'000;
/// Bounds what is in memory while a whole cache is announced.
constexpr size_t kMaxBytesInFlight = size_t{128} << 10;

const SegmentId& idOf(const SegmentChange& change) { return change.segment.id(); }

}  // namespace

SegmentAnnouncer::SegmentAnnouncer(ZooKeeperWriter& zooKeeper, const MembershipSettings& settings,
                                   const ServedSegments& served)
    : zooKeeper_(zooKeeper),
      settings_(settings),
      served_(served),
      folder_(settings.paths.segments + "/" + settings.address.str()),
      maxBatchBytes_(std::min(settings.announcer.maxBytesPerNode, kMaxNodeBytes)) {}

std::string SegmentAnnouncer::nameOf(size_t number) const {
    // Readers keep the children of all servers in one map, by name.
    return fmt::format("{}_{:x}_{}", settings_.address.str(), static_cast<uint64_t>(zooKeeper_.sessionId()), number);
}

bool SegmentAnnouncer::check() {
    std::vector<std::string> names = zooKeeper_.ensureAndList(folder_);
    if (!hasCleared_) {
        std::vector<ZooKeeperCall> removals;
        for (const std::string& name : std::exchange(names, {}))
            removals.push_back({Kind::kRemove, folder_ + "/" + name});
        zooKeeper_.run(std::move(removals));
        hasCleared_ = true;
    }
    std::ranges::sort(names);
    size_t numOwn = 0;
    for (auto& [number, batch] : batches_) {
        batch.isInZooKeeper = std::ranges::binary_search(names, nameOf(number));
        numOwn += batch.isInZooKeeper;
        if (!batch.isInZooKeeper) unwritten_.insert(number);
    }
    return numOwn == names.size();
}

void SegmentAnnouncer::publish() {
    if (settings_.announcer.skipsSegments) return;
    // What a lost connection held up goes first, so that readers see a drop before a later load of that segment.
    flush();
    takeChanges();
    flush();
}

void SegmentAnnouncer::takeChanges() {
    ChangesSince news = position_ ? served_.changesSince(*position_, 0) : ChangesSince{};
    const bool isWholeList = !news.latest;
    if (isWholeList) news = served_.listAll();
    position_ = news.latest;
    std::vector<SegmentChange>& changes = news.changes;
    if (!std::ranges::is_sorted(changes, {}, idOf)) std::ranges::stable_sort(changes, {}, idOf);

    for (auto each = listed_.begin(); isWholeList && each != listed_.end();) {
        const SegmentId id = (each++)->segment.id();
        if (!std::ranges::binary_search(changes, id, {}, idOf)) remove(id);
    }
    for (size_t i = 0; i < changes.size(); ++i) {
        if (i + 1 < changes.size() && idOf(changes[i + 1]) == idOf(changes[i])) continue;
        changes[i].action == SegmentAction::kLoad ? add(changes[i].segment) : remove(idOf(changes[i]));
    }
}

void SegmentAnnouncer::add(const SegmentDescriptor& segment) {
    if (listed_.contains(segment.id())) return;
    const size_t numBytes = textOf(segment).size() + 1;
    if (numBytes >= kMaxNodeBytes) {
        return logWarning("{} is not announced in ZooKeeper, since its descriptor takes {}.", segment.id().str(),
                          formatBytes(static_cast<int64_t>(numBytes)));
    }
    while (!withRoom_.empty() && batches_.at(*withRoom_.begin()).numBytes + numBytes >= maxBatchBytes_) {
        withRoom_.erase(withRoom_.begin());
    }
    if (withRoom_.empty()) withRoom_.insert(nextNumber_++);
    const size_t number = *withRoom_.begin();
    Batch& batch = batches_[number];
    batch.segments.push_back(&listed_.insert({segment, number}).first->segment);
    batch.numBytes += numBytes;
    if (batch.segments.size() >= settings_.announcer.segmentsPerNode) withRoom_.erase(number);

    unwritten_.insert(number);
}

void SegmentAnnouncer::remove(const SegmentId& id) {
    const auto entry = listed_.find(id);
    if (entry == listed_.end()) return;
    Batch& batch = batches_.at(entry->batch);
    batch.numBytes -= textOf(entry->segment).size() + 1;
    std::erase(batch.segments, &entry->segment);
    withRoom_.insert(entry->batch);
    unwritten_.insert(entry->batch);
    listed_.erase(entry);
}

void SegmentAnnouncer::flush() {
    while (!unwritten_.empty()) {
        std::vector<size_t> numbers;
        std::vector<ZooKeeperCall> calls;
        size_t numBytes = 0;
        for (auto number = unwritten_.begin(); number != unwritten_.end() && numBytes < kMaxBytesInFlight; ++number) {
            const Batch& batch = batches_.at(*number);
            const Kind kind = batch.segments.empty() ? Kind::kRemove
                              : batch.isInZooKeeper  ? Kind::kSet
                                                     : Kind::kCreateEphemeral;
            numbers.push_back(*number);
            calls.push_back({kind, folder_ + "/" + nameOf(*number), kind == Kind::kRemove ? "" : payloadOf(batch)});
            numBytes += calls.back().path.size() + calls.back().data.size();
        }
        write(numbers, std::move(calls));
    }
}

void SegmentAnnouncer::write(const std::vector<size_t>& numbers, std::vector<ZooKeeperCall> calls) {
    calls = zooKeeper_.run(std::move(calls));
    bool isFolderMissing = false;
    for (size_t i = 0; i < calls.size(); ++i) {
        const ZooKeeperCall& call = calls[i];
        batches_.at(numbers[i]).isInZooKeeper = call.outcome != Outcome::kNoNode;
        isFolderMissing |= call.kind == Kind::kCreateEphemeral && call.outcome == Outcome::kNoNode;
        if (call.isDone() || call.kind == Kind::kRemove) unwritten_.erase(numbers[i]);
        if (call.kind == Kind::kRemove) {
            batches_.erase(numbers[i]);
            withRoom_.erase(numbers[i]);
        }
    }
    if (isFolderMissing) zooKeeper_.ensurePath(folder_);
}

std::string SegmentAnnouncer::payloadOf(const Batch& batch) const {
    std::string text;
    text.reserve(batch.numBytes + 1);
    for (const SegmentDescriptor* segment : batch.segments) {
        text.append(text.empty() ? "[" : ",").append(textOf(*segment));
    }
    text += ']';
    return settings_.compresses ? gzipped(text) : text;
}

std::string SegmentAnnouncer::textOf(const SegmentDescriptor& segment) const {
    std::string text(segment.jsonText());
    // Druid fails the load of a segment that does not fit. No reader needs the lists that make it so large.
    const bool skipsColumns = settings_.announcer.skipsDimensionsAndMetrics || text.size() >= maxBatchBytes_;
    if (!skipsColumns && !settings_.announcer.skipsLoadSpec) return text;
    Json json = segment.json();
    if (skipsColumns) json.set("dimensions", "").set("metrics", "");
    if (text.size() >= maxBatchBytes_) json.set("lastCompactionState", {});
    if (settings_.announcer.skipsLoadSpec) json.set("loadSpec", {});
    return json.dump();
}

}  // namespace henge
