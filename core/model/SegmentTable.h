#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "core/model/SegmentDescriptor.h"

namespace henge {

/// What the metadata store says of a segment. The embedded node has no such store, and calls all its segments used.
enum class Usage : uint8_t { kUnknown, kUsed, kOvershadowed, kUnused };

struct SegmentRow : SegmentSummary {
    Usage usage = Usage::kUnknown;
    /// The copies that its rule asks for; -1 if unknown.
    int16_t numWantedCopies = -1;
    Millis firstSeenAt = 0;
    /// The Historicals that serve it, sorted.
    absl::InlinedVector<Name, 2> servers;

    bool isServedBy(Name server) const { return std::ranges::find(servers, server) != servers.end(); }
    bool isUnavailable() const { return usage == Usage::kUsed && numWantedCopies != 0 && servers.empty(); }
    bool isUnderReplicated() const {
        return usage == Usage::kUsed && !servers.empty() && std::ssize(servers) < numWantedCopies;
    }
};

/// Every used or served segment, sorted by id. A copy shares its rows in chunks, and an edit copies only the chunk
/// that it touches, so a snapshot of a million rows costs some ten thousand pointers.
class SegmentTable {
public:
    using Chunk = std::vector<SegmentRow>;

    size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
    const SegmentRow& operator[](size_t index) const;
    const SegmentRow* find(const SegmentId& id) const;

    /// No chunk is empty. Two tables that hold the same chunk pointer agree on those rows.
    const std::vector<std::shared_ptr<const Chunk>>& chunks() const { return chunks_; }

private:
    friend class SegmentTableEditor;

    std::vector<std::shared_ptr<const Chunk>> chunks_;
    /// The number of rows up to the end of each chunk.
    std::vector<size_t> ends_;
};

}  // namespace henge
