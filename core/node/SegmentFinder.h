#pragma once

#include <optional>
#include <vector>

#include "core/base/Files.h"
#include "core/model/SegmentDescriptor.h"

namespace henge {

class SegmentReader;

/// A segment to load: one with a descriptor, or bare files that get theirs once they are open.
struct SegmentSource {
    std::optional<SegmentDescriptor> descriptor;
    Path barePath;

    /// The segment's id, or the bare path.
    std::string subject() const { return descriptor ? descriptor->id().str() : barePath.string(); }

    /// Throws kUnsupported for deep storage that is not local.
    Path localPath() const;
};

/// The segments that a path stands for: a zip, a segment's folder, a descriptor, or a folder with segments below it.
/// A segment.json or descriptor.json beside an index.zip describes it. Never empty: throws kIo or kInvalidInput.
std::vector<SegmentSource> findSegments(const Path& path);

bool isInDruidLayout(const Path& path);

/// Takes the id from a path in Druid's layout. Otherwise the file's name is the datasource, and the time when it
/// was written the version.
SegmentDescriptor describeBareSegment(const Path& path, const SegmentReader& reader, int64_t numBytes);

}  // namespace henge
