#pragma once

#include <optional>
#include <string>
#include "core/model/SegmentId.h"

namespace henge {

/// One thing that is wrong in a segment cache. No byte is counted by two findings.
struct AuditFinding {
    /// The gravest first.
    enum class Kind : uint8_t {
        kBroken,
        kWrongSize,
        kMissingFiles,
        kUnreadableDescriptor,
        kMisnamedDescriptor,
        kHalfFinished,
        kOrphan,
        kDuplicate,
        kUnused,
        kOvershadowed,
        kStray,
    };

    Kind kind;
    std::string path;
    std::optional<SegmentId> segment;
    /// What it takes on disk; for kMissingFiles, what the descriptor states.
    int64_t numBytes = 0;
    /// What is particular to this one, if anything.
    std::string detail;
};

struct AuditWording {
    /// For scripts: "half-finished".
    std::string_view code;
    std::string_view title;
    std::string_view meaning;
    std::string_view remedy;
    /// Whether it only wastes room, and no query misses rows or fails for it.
    bool isOnlyWaste = true;
};

AuditWording wordingOf(AuditFinding::Kind kind);

}  // namespace henge
