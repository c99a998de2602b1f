#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/PlacementModel.h"

namespace henge {

/// A segment whose rule asks for copies.
struct Candidate {
    const SegmentSummary& segment;
    std::span<const Name> holders;
    const Demand& demand;
    /// Its replicationFactor: the copies that the last run wanted, or -1 if no run has seen it.
    int32_t numStatedCopies = -1;
    /// If not, only what would keep it out once it is used is told.
    bool isUsed = true;

    Offer editRules() const { return {"Edit the rules", EditRules{segment.id.dataSource}}; }
};

/// Why the tier's servers are not given the missing copies.
std::vector<Cause> eligibilityCauses(const PlacementModel& model, const Candidate& candidate,
                                     const Shortfall& shortfall);

/// The limits of one run, for a tier that has an eligible server.
std::optional<Cause> throttleCause(PlacementModel& model, const Candidate& candidate, const Shortfall& shortfall);

/// Copies of a datasource, or of all, that the tier lacked when the last run ended.
std::optional<int64_t> numMissingAtLastRun(Inquiry& inquiry, Name tier, std::optional<Name> dataSource);

/// "Needs 1.2 GiB, and has 300 MiB free"
std::string describeVerdict(const Historical& server, Verdict verdict, int64_t numBytes, int64_t queueCap);

}  // namespace henge
