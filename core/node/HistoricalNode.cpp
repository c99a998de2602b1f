#include "core/node/HistoricalNode.h"

#include "core/base/Log.h"

namespace henge {

HistoricalNode::HistoricalNode(NodeSettings settings, NodeListeners listeners)
    : settings_(std::move(settings)),
      readers_(settings_.maxHotBytes),
      cache_(settings_, readers_),
      served_(cache_.restore(), std::move(listeners.onSegmentChange)),
      storage_(settings_.properties),
      telemetry_(settings_, served_),
      queries_(settings_, served_, telemetry_),
      queue_(settings_.numLoadingThreads, std::move(listeners.onQueueChange)) {}

HistoricalNode::~HistoricalNode() {
    queue_.stop();
    dropTimer_.stop();
    for (const auto& [id, serial] : std::map(pendingDrops_)) endDrop(id, serial);
}

LoadQueue::Ticket HistoricalNode::load(SegmentSource source) {
    LoadOrder order{SegmentAction::kLoad, source.subject()};
    if (source.descriptor) {
        storage_.expect(*source.descriptor);
        order.segment = source.descriptor->id();
        order.numBytes = source.descriptor->summary().numBytes;
    }
    order.work = [this, source = std::move(source)](const Progress& progress) {
        const Result<> outcome = attempt([&] { install(source, progress); });
        if (!outcome && outcome.error().code != ErrorCode::kCancelled)
            telemetry_.reportFailedLoad(source.subject(), outcome.error());
        orThrow(outcome);
    };
    return queue_.submit(std::move(order));
}

void HistoricalNode::loadAllAt(const Path& path) {
    const auto work = [this, path](const Progress& progress) {
        for (SegmentSource& source : findSegments(path)) {
            source.subject() == path.string() ? install(source, progress) : void(load(std::move(source)));
        }
    };
    queue_.submit({.subject = path.string(), .work = work});
}

void HistoricalNode::install(const SegmentSource& source, const Progress& progress) {
    std::optional<SegmentDescriptor> descriptor = source.descriptor;
    if (descriptor && serveIfCached(*descriptor)) return;
    const int64_t statedBytes = descriptor ? descriptor->summary().numBytes : 0;
    SegmentCache::Staging staging(cache_, statedBytes);
    if (descriptor && descriptor->summary().isTombstone) {
        writeFile(staging.folder() / "factory.json", R"({"type":"tombstoneSegmentFactory"})");
        return publish(staging, *descriptor);
    }

    const Json loadSpec = descriptor ? descriptor->json().required("loadSpec")
                                     : Json::Object{{"type", "local"}, {"path", source.barePath.string()}};
    storage_.pull(loadSpec, statedBytes,
                  {staging.folder(), [&](int64_t numBytes) { staging.grow(numBytes); }, progress});
    const SegmentReader reader(staging.folder(), loadSpec.optionalText("path").value_or(source.subject()),
                               readers_.budget());
    if (descriptor && statedBytes < staging.numBytes()) {
        descriptor = SegmentDescriptor::fromJson(descriptor->json().set("size", staging.numBytes()));
    }
    publish(staging, descriptor ? *descriptor : describeBareSegment(source.barePath, reader, staging.numBytes()));
}

bool HistoricalNode::keepIfHeld(const SegmentId& id) {
    pendingDrops_.erase(id);
    return served_.setAnnounced(id, true) != nullptr;
}

bool HistoricalNode::serveIfCached(const SegmentDescriptor& descriptor) {
    const std::scoped_lock lock(changeMutex_);
    if (keepIfHeld(descriptor.id())) return true;
    const auto adopted = cache_.adopt(descriptor);
    if (adopted) served_.add(adopted);
    return adopted != nullptr;
}

void HistoricalNode::publish(SegmentCache::Staging& staging, const SegmentDescriptor& descriptor) {
    const std::scoped_lock lock(changeMutex_);
    if (!keepIfHeld(descriptor.id())) served_.add(staging.commit(descriptor));
}

LoadQueue::Ticket HistoricalNode::drop(const SegmentId& id) {
    const auto segment = served_.find(id);
    return queue_.submit({SegmentAction::kDrop, id.str(), id, segment ? segment->descriptor().summary().numBytes : -1,
                          [this, id](const Progress&) { retire(id); }});
}

void HistoricalNode::retire(const SegmentId& id) {
    std::unique_lock lock(changeMutex_);
    const auto segment = served_.find(id);
    if (!segment) return;
    if (settings_.dropDelay == 0) {
        cache_.remove(*segment);
        served_.remove(id);
        return lock.unlock();  // Deleting the files, which the last pointer does, can take a while.
    }
    served_.setAnnounced(id, false);
    dropTimer_.postAfter(settings_.dropDelay,
                         [this, id, serial = pendingDrops_[id] = ++numDrops_] { endDrop(id, serial); });
}

void HistoricalNode::endDrop(const SegmentId& id, uint64_t serial) {
    std::unique_lock lock(changeMutex_);
    const auto pending = pendingDrops_.find(id);
    if (pending == pendingDrops_.end() || pending->second != serial) return;
    pendingDrops_.erase(pending);
    const auto segment = served_.remove(id);
    const Result<> removed = attempt([&] { cache_.remove(*segment); });
    if (!removed) logWarning("Cannot delete {}. {}", id.str(), removed.error().message);
    lock.unlock();
}

}  // namespace henge
