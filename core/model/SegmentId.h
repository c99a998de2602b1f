#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/Time.h"
#include "core/model/Name.h"

namespace henge {

/// Ordered by datasource, then time, version and partition.
struct SegmentId {
    Name dataSource;
    Interval interval;
    Name version;
    int32_t partition = 0;

    /// "{dataSource}_{start}_{end}_{version}", then "_{partition}" unless that is 0.
    std::string str() const;

    auto operator<=>(const SegmentId&) const = default;
};

/// Every way to read an id, the likeliest first. Names and versions may hold underscores and dates, so there can
/// be several; settle on the one that names a known segment or datasource.
std::vector<SegmentId> readingsOfSegmentId(std::string_view text);

}  // namespace henge
