#include "core/node/CacheLayout.h"

#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/node/storage/LocalStorage.h"

namespace henge {

std::array<std::string, 2> cacheFoldersOf(const SegmentId& id) { return {storageFolderOf(id), id.str()}; }

std::optional<SegmentId> segmentOfCacheFolder(std::string_view inside) {
    const std::vector<std::string_view> parts = split(inside, '/');
    const bool isFlat = parts.size() == 1;
    if (!isFlat && parts.size() != 4) return std::nullopt;
    const std::string name = isFlat ? std::string(inside)
                                    : fmt::format("{}_{}_{}{}{}", parts[0], parts[1], parts[2],
                                                  parts[3] == "0" ? "" : "_", parts[3] == "0" ? "" : parts[3]);
    for (const SegmentId& id : readingsOfSegmentId(name)) {
        if (isFlat ? id.str() == name
                   : id.dataSource.str() == parts[0] && id.version.str() == parts[2] && id.str() == name)
            return id;
    }
    return std::nullopt;
}

}  // namespace henge
