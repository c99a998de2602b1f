#pragma once

#include "core/model/SegmentDescriptor.h"
#include "core/operations/zookeeper/ZnodeMeaning.h"

namespace henge {

/// A node's data, made fit to read.
struct ZnodePayload {
    /// "JSON in gzip, 2.1 KiB unpacked"; empty without data.
    std::string format;
    /// Indented JSON with all of its keys, plain text, or a hex dump. Long ones are cut, and `format` says so.
    std::string text;
    /// Those that it announces or orders.
    std::vector<SegmentSummary> segments;

    static ZnodePayload decode(const std::string& data, const ZnodeMeaning& meaning);
};

}  // namespace henge
