#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/Json.h"
#include "core/model/SegmentId.h"

namespace henge {

/// What the timeline and the console need of a segment.
struct SegmentSummary {
    SegmentId id;
    int64_t numBytes = 0;
    /// Its version answers queries once partitions 0 to this number, less one, are all present.
    int32_t numCorePartitions = 0;
    bool isTombstone = false;

    /// Reads Druid's DataSegment JSON, ignoring other members such as "action". Throws kInvalidInput.
    static SegmentSummary fromJson(const Json& json);
};

/// Druid's DataSegment. It keeps the JSON that it came as, because peers rely on members that Henge does not read.
class SegmentDescriptor {
public:
    /// Throws kInvalidInput.
    static SegmentDescriptor fromJson(const Json& json);
    /// Also throws kMalformedJson.
    static SegmentDescriptor fromText(std::string text);
    static SegmentDescriptor ofLocalFiles(const SegmentSummary& summary, const std::string& path,
                                          const std::vector<std::string>& dimensions,
                                          const std::vector<std::string>& metrics);

    const SegmentSummary& summary() const { return summary_; }
    const SegmentId& id() const { return summary_.id; }
    const std::string& jsonText() const { return *jsonText_; }
    Json json() const;

private:
    SegmentSummary summary_;
    /// Shared, so that a copy is cheap.
    std::shared_ptr<const std::string> jsonText_;
};

/// The part of one segment that a query reads: Druid's {itvl, ver, part}.
struct SegmentPiece {
    Interval interval;
    std::string version;
    int32_t partition = 0;

    static SegmentPiece fromJson(const Json& json);
    Json toJson() const;
};

enum class SegmentAction : uint8_t { kLoad, kDrop };

std::string_view actionName(SegmentAction action);

}  // namespace henge
