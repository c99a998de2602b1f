#include "core/node/storage/DeepStorage.h"

#include "core/base/Result.h"
#include "core/node/storage/LocalStorage.h"

namespace henge {

DeepStorage::DeepStorage(const Properties&) {}

void DeepStorage::pull(const Json& loadSpec, int64_t, const PullTarget& target) {
    if (const std::string type = loadSpec.text("type"); type != "local") {
        fail(ErrorCode::kUnsupported, "Henge cannot load from deep storage of the type \"{}\".", type);
    }
    const StoredSegment stored(loadSpec.text("path"));
    target.reserve(stored.numBytes());
    stored.copyTo(target.folder, [&](int64_t numDone) { target.onProgress(numDone, stored.numBytes()); });
}

}  // namespace henge
