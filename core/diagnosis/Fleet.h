#pragma once

#include <span>
#include "core/diagnosis/Inquiry.h"

namespace henge {

/// A Historical as the Coordinator weighs it.
struct Historical {
    Name name;
    Name tier;
    int32_t priority = 0;
    int64_t maxBytes = 0;
    /// Nothing if neither it nor the Coordinator could be asked.
    std::optional<int64_t> servedBytes;
    /// Loads less drops.
    int64_t queuedBytes = 0;
    int64_t numQueuedLoads = 0;
    Millis startedAt = 0;
    bool isDecommissioning = false;
    bool isCloneTarget = false;
    /// `queuedBytes` counts loads that came after the snapshot's list.
    bool hasUnlistedLoads = false;

    bool takesAssignments() const { return !isDecommissioning && !isCloneTarget; }
    /// As much as it could be, if its fill is unknown.
    int64_t freeBytes() const { return maxBytes - servedBytes.value_or(0) - queuedBytes; }
};

/// The Historicals by tier, and the limits in effect. A value, so that a preview can change it.
struct Fleet {
    /// No list is empty.
    std::map<Name, std::vector<Historical>> tiers;
    /// The most loads that one queue takes; 0 for no limit.
    int64_t queueCap = 0;

    static Fleet of(Inquiry& inquiry);

    std::span<const Historical> tier(Name name) const;
    /// Takes time in proportion to the number of servers.
    const Historical* find(Name server) const;

    /// The copies that a load or broadcast rule asks of each tier, without the zeros.
    std::map<Name, int32_t> wantedBy(const Rule& rule) const;
};

/// Why a server has a segment, or would or would not be given it.
enum class Verdict : uint8_t { kServes, kQueued, kEligible, kDecommissioning, kNoRoom, kQueueFull, kTierNotWanted };

/// For a server that neither has the segment nor has it queued, in a tier that wants it.
Verdict eligibilityOf(const Historical& server, int64_t numBytes, int64_t queueCap);

/// "Serves it", "No room"
std::string_view verdictName(Verdict verdict);

}  // namespace henge
