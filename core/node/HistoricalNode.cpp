#include "core/node/HistoricalNode.h"

#include "core/node/storage/LocalStorage.h"

namespace henge {

HistoricalNode::HistoricalNode(const NodeSettings& settings, NodeListeners listeners)
    : settings_(settings),
      readers_(settings.maxHotBytes),
      cache_(settings.locations[0].folder, settings.locations[0].maxBytes, settings.isReadOnly, readers_),
      served_(cache_.restore(), std::move(listeners.onSegmentChange)),
      storage_(settings.properties),
      telemetry_(settings_, served_),
      queries_(settings_, served_, telemetry_),
      queue_(settings.numLoadingThreads, std::move(listeners.onQueueChange)) {}

LoadQueue::Ticket HistoricalNode::load(SegmentSource source) {
    LoadOrder order{SegmentAction::kLoad, source.subject()};
    if (source.descriptor) {
        order.segment = source.descriptor->id();
        order.numBytes = source.descriptor->summary().numBytes;
    }
    order.work = [this, source = std::move(source)](const Progress& progress) { install(source, progress); };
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
    if (descriptor && served_.find(descriptor->id())) return;
    if (descriptor && descriptor->summary().isTombstone) {
        SegmentCache::Staging staging(cache_, descriptor->summary().numBytes);
        writeFile(staging.folder() / "factory.json", R"({"type":"tombstoneSegmentFactory"})");
        return publish(staging, *descriptor);
    }

    const Json loadSpec = descriptor ? descriptor->json().required("loadSpec")
                                     : Json::Object{{"type", "local"}, {"path", source.barePath.string()}};
    const int64_t statedBytes = descriptor ? descriptor->summary().numBytes : 0;
    SegmentCache::Staging staging(cache_, statedBytes);
    storage_.pull(loadSpec, statedBytes,
                  {staging.folder(), [&](int64_t numBytes) { staging.grow(numBytes); }, progress});
    const SegmentReader reader(staging.folder(), source.subject(), readers_.budget());
    if (descriptor && statedBytes < staging.numBytes()) {
        descriptor = SegmentDescriptor::fromJson(descriptor->json().set("size", staging.numBytes()));
    }
    publish(staging, descriptor ? *descriptor : describeBareSegment(source.barePath, reader, staging.numBytes()));
}

void HistoricalNode::publish(SegmentCache::Staging& staging, const SegmentDescriptor& descriptor) {
    const std::scoped_lock lock(changeMutex_);
    if (!served_.find(descriptor.id())) served_.add(staging.commit(descriptor));
}

LoadQueue::Ticket HistoricalNode::drop(const SegmentId& id) {
    const auto work = [this, id](const Progress&) {
        std::unique_lock lock(changeMutex_);
        const auto segment = served_.find(id);
        if (!segment) return;
        cache_.remove(*segment);
        served_.remove(*segment);
        lock.unlock();  // Deleting the files, which the last pointer does, can take a while.
    };
    const auto segment = served_.find(id);
    return queue_.submit(
        {SegmentAction::kDrop, id.str(), id, segment ? segment->descriptor().summary().numBytes : -1, work});
}

}  // namespace henge
