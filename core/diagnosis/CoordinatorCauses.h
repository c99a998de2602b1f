#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/PlacementModel.h"

namespace henge {

/// Whether the Coordinator is acting: what holds for the whole cluster, whichever segment is asked about.
struct CoordinatorState {
    std::vector<Cause> causes;
    /// Runs begin and end, so a missing copy that has an eligible server is being ordered.
    bool isAssigning = false;
    /// The Historicals that it has a queue for; nothing if that is unknown.
    std::optional<std::set<Name>> queuedServers;
    /// Those that it cannot follow, with the number of failed tries.
    std::map<Name, int64_t> unsynced;

    static CoordinatorState of(PlacementModel& model);

    bool canOrder(Name server) const {
        return !unsynced.contains(server) && (!queuedServers || queuedServers->contains(server));
    }
};

/// The failed tries of a Coordinator or Broker to follow each Historical. Empty where it follows through ZooKeeper.
std::map<Name, int64_t> failedSyncsOf(Inquiry& inquiry, Name follower);

std::optional<Cause> metadataStoreCause(Inquiry& inquiry);

/// For a server that only its own tier suffers from.
Cause unreachableServerCause(Name server, int64_t numFailures);

/// The latest change to any rules, and to the dynamic config.
std::optional<AuditEntry> latestRuleChange(Inquiry& inquiry, Name dataSource = {});
std::optional<AuditEntry> latestConfigChange(Inquiry& inquiry);

}  // namespace henge
