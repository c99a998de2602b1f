#pragma once

#include <map>
#include "core/model/Action.h"
#include "core/model/SegmentDescriptor.h"
#include "core/operations/membership/MemberTerms.h"

namespace henge {

/// Loads or drops. A drop carries whole records too, since Druid wants them, and so does its undo.
struct CopyChange {
    SegmentAction action = SegmentAction::kLoad;
    /// No list is empty.
    std::map<Name, std::vector<SegmentDescriptor>> byServer;
};

struct RuleChange {
    SaveRules save;
    /// What its drop rules will make the Coordinator mark unused, which the old rules alone would not bring back.
    std::vector<SegmentId> dropped;
    /// To be marked used once the rules are saved.
    std::vector<SegmentId> restored;
};

/// An Action with nothing left open. Planning narrows it to what is not yet so, which is what makes its undo exact.
using Change = std::variant<CopyChange, MarkSegments, RuleChange, DrainServers, PauseCoordination, MembershipChange>;

bool isEmpty(const Change& change);

/// Nothing may keep a user from leaving: neither a read-only connection, nor a log that cannot be written.
bool isLeaving(const Change& change);

/// Nothing if it does not tell which segments it touches.
std::optional<Change> inverseOf(const Change& change);

/// "Mark 3 segments of sales unused"
std::string titleOf(const Change& change);

/// Sorted, and each once.
std::vector<SegmentId> segmentsOf(const Change& change);

/// The form in the action log. The reader throws kInvalidInput.
Json jsonOf(const Change& change);
Change changeFromJson(const Json& json);

}  // namespace henge
