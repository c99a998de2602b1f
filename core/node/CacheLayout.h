#pragma once

#include <array>
#include <optional>
#include <string_view>
#include "core/model/SegmentId.h"

namespace henge {

/// The names that have a meaning in a segment cache.
struct CacheNames {
    /// In the first location, unless it is set to be elsewhere. A descriptor there is named by its segment's id.
    static constexpr std::string_view kInfoFolder = "info_dir";
    /// Druid keeps it in a segment's folder until the download ends.
    static constexpr std::string_view kDownloadMarker = "downloadStartMarker";
    // Henge's own, at the top of a location.
    static constexpr std::string_view kStaging = ".staging";
    static constexpr std::string_view kLock = ".lock";
    static constexpr std::string_view kIndex = ".index";
};

/// Where a segment may lie within a location: nested as in deep storage, and then flat, named by its id.
/// Throws kInvalidInput for a name that could lead elsewhere.
std::array<std::string, 2> cacheFoldersOf(const SegmentId& id);

/// The segment whose folder, in either layout, is `inside` a location.
std::optional<SegmentId> segmentOfCacheFolder(std::string_view inside);

}  // namespace henge
