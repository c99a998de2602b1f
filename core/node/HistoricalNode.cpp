#include "core/node/HistoricalNode.h"

#include "core/node/LocalStorage.h"
#include "core/node/QueryRunner.h"

namespace henge {

HistoricalNode::HistoricalNode(const NodeSettings& settings, NodeListeners listeners)
    : settings_(settings),
      readers_(settings.maxHotBytes),
      cache_(settings.cacheFolder, settings.maxCacheBytes, settings.isReadOnly, readers_),
      served_(cache_.restore(), std::move(listeners.onSegmentChange)),
      pool_(settings.numQueryThreads),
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

    const Path path = source.localPath();
    const StoredSegment stored(path);
    if (descriptor && descriptor->summary().numBytes < stored.numBytes()) {
        descriptor = SegmentDescriptor::fromJson(descriptor->json().set("size", stored.numBytes()));
    }
    SegmentCache::Staging staging(cache_, descriptor ? descriptor->summary().numBytes : stored.numBytes());
    stored.copyTo(staging.folder(), [&](int64_t numDone) { progress(numDone, stored.numBytes()); });
    const SegmentReader reader(staging.folder(), path.string(), readers_.budget());
    publish(staging, descriptor ? *descriptor : describeBareSegment(path, reader, stored.numBytes()));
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

Result<NodeAnswer> HistoricalNode::query(const Json& json, QueryDialect dialect,
                                         const std::function<bool()>& isCancelled) {
    return attempt([&] {
        const bool isConsole = dialect == QueryDialect::kConsole;
        const std::unique_ptr<Query> query = Query::parse(json, dialect);
        ResolvedSegments resolved =
            served_.resolve(query->scope(), isConsole ? IncompleteVersions::kShownInGaps : IncompleteVersions::kHidden);
        if (!resolved.isDataSourceKnown && isConsole) {
            fail(ErrorCode::kInvalidInput, "No segment of the datasource \"{}\" is loaded.", query->scope().dataSource);
        }
        return NodeAnswer{resolved.isDataSourceKnown ? answerQuery(*query, resolved.slices, pool_, isCancelled) : "[]",
                          std::move(resolved.missing)};
    });
}

}  // namespace henge
