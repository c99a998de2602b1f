#pragma once

#include <functional>
#include <memory>

#include "core/base/EventLoop.h"
#include "core/base/Files.h"
#include "core/base/Json.h"
#include "core/base/NestedProperties.h"
#include "core/model/SegmentDescriptor.h"

namespace henge {

class S3Client;

/// Where a pull puts a segment. Both functions may throw to give up, and are called on the pull's own thread.
struct PullTarget {
    /// Empty, and on the cache's file system. The caller removes it after a failure.
    Path folder;
    /// Takes the size of the segment's files, before they are written.
    std::function<void(int64_t)> reserve;
    /// Takes the bytes done and in all. It also throws once the node is stopping.
    std::function<void(int64_t, int64_t)> onProgress;
};

/// Fetches segments from where their `loadSpec` says. Any thread may call.
class DeepStorage {
public:
    /// Calls nobody until a segment is pulled. Throws kInvalidInput, naming the setting.
    explicit DeepStorage(const Properties& properties, const Environment& environment = processVariable);
    ~DeepStorage();

    /// Leaves the segment's files, and nothing else, in the target's folder. `statedBytes` is the descriptor's size.
    /// Throws; kUnsupported names a type that Henge lacks.
    void pull(const Json& loadSpec, int64_t statedBytes, const PullTarget& target);

    /// Tells of a pull that is queued, so that a small local zip is in memory when its turn comes. Does not block.
    void expect(const SegmentDescriptor& segment);

private:
    std::unique_ptr<S3Client> s3_;
    EventLoop readahead_;
};

}  // namespace henge
