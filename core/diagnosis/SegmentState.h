#pragma once

#include <string_view>

#include "core/model/SegmentTable.h"

namespace henge {

/// The worst first.
enum class SegmentState : uint8_t {
    kUnavailable,
    kUnderReplicated,
    /// No copy is known, but some Historical's list could not be read.
    kUnknown,
    kUnused,
    kOvershadowed,
    /// Its rule asks for no copy.
    kColdStorage,
    kServed,
};

SegmentState stateOf(const SegmentRow& row, bool knowsAllCopies);

/// "Under-replicated"
std::string_view stateName(SegmentState state);

/// One sentence.
std::string_view stateMeaning(SegmentState state);

}  // namespace henge
