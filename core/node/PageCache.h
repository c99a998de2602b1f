#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace henge {

class CachedSegment;

// What the kernel keeps in RAM of a cached segment. These block, and throw kIo or kCorrupt.

struct Residency {
    int64_t numBytes = 0;
    int64_t numResidentBytes = 0;
};

struct ColumnResidency {
    std::string name;
    Residency residency;
};

/// Looking reads nothing of the segment's data, and leaves it closed if it was.
Residency residencyOf(const CachedSegment& segment);

/// In the order of their names. The index and metadata files count as columns of their own.
std::vector<ColumnResidency> residencyByColumn(const CachedSegment& segment);

/// Reads all of it into the page cache.
void warmPages(const CachedSegment& segment);

/// Takes it out of the page cache, and frees its hot columns. What a running query has mapped stays.
void evictPages(CachedSegment& segment);

}  // namespace henge
