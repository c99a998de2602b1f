#pragma once

#include "core/diagnosis/DataSourceView.h"

namespace henge {

/// What the metadata store says of one segment.
struct Standing {
    enum class Kind : uint8_t { kUsed, kOvershadowed, kUnused, kAbsent, kUnknown };

    Kind kind = Kind::kUnknown;
    /// Its size is -1 if nothing tells it.
    SegmentSummary segment;
    Certainty certainty = Certainty::kObserved;
    /// Its replicationFactor, or -1.
    int32_t numStatedCopies = -1;
    Millis unusedSince = 0;

    static Standing of(Inquiry& inquiry, DataSourceView& view, const SegmentId& id);
};

/// For a segment that is absent from the metadata.
Cause absenceCause(Inquiry& inquiry, DataSourceView& view, const Standing& standing);

/// If Druid says so, or if it is unused and newer versions cover it.
std::optional<Cause> overshadowedCause(Inquiry& inquiry, DataSourceView& view, const Standing& standing);

Cause unusedCause(const Standing& standing);

/// A sentence to add wherever something is said to be absent, if the cluster may hide things from this user.
std::string permissionCaveat(Inquiry& inquiry);

/// A sentence if the metadata has no such datasource, with the name that may have been meant.
std::string unknownDataSourceRemark(Inquiry& inquiry, Name dataSource);

/// Those with used or unused segments; nothing if unknown.
std::optional<std::vector<std::string>> dataSourceNames(Inquiry& inquiry);

}  // namespace henge
