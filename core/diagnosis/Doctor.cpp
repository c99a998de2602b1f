#include "core/diagnosis/Doctor.h"

#include <algorithm>
#include <array>
#include "core/diagnosis/AbsentServers.h"
#include "core/diagnosis/RoutingCauses.h"
#include "core/diagnosis/SegmentFindings.h"
#include "core/diagnosis/ServerFindings.h"
#include "core/diagnosis/Standalone.h"

namespace henge {

namespace {

using enum Finding::Severity;

void findFailedLoads(const ClusterSnapshot& snapshot, FindingList& findings) {
    std::vector<const QueueEntry*> failures;
    for (const QueueEntry& entry : *snapshot.queue) {
        if (entry.stage == QueueEntry::Stage::kFailed) failures.push_back(&entry);
    }
    if (failures.empty()) return;
    Cause cause = failedEntryCause(*failures.back());
    if (failures.size() > 1)
        cause.evidence = fmt::format("{} loads failed. The latest: {}", failures.size(), cause.evidence);
    findings.add(cause, kWarning);
}

void findInCluster(PlacementModel& model, std::optional<Name> onlyDataSource, FindingList& findings) {
    Inquiry& inquiry = model.inquiry();
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    const CoordinatorState coordinator = CoordinatorState::of(model);
    for (const Cause& cause : coordinator.causes) {
        const bool isOnPurpose =
            cause.kind == CauseKind::kCoordinationPaused || cause.kind == CauseKind::kCoordinatorNotStarted;
        findings.add(cause, isOnPurpose ? kWarning : kProblem);
    }
    for (const auto& [server, numFailures] : coordinator.unsynced)
        findings.add(unreachableServerCause(server, numFailures), kWarning);
    if (std::ranges::count(snapshot.servers, ServerRole::kBroker, &Server::role) == 0)
        findings.add(noBrokerCause(), kProblem);
    if (const std::optional<Cause> note = startingServersNote(inquiry)) findings.add(*note, kNote);
    if (snapshot.isSettled()) findInSegments(model, coordinator, onlyDataSource, findings);
}

}  // namespace

std::vector<Finding> examine(Inquiry& inquiry, std::optional<Name> onlyDataSource) {
    FindingList findings;
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    if (snapshot.serverList.hasData()) {
        PlacementModel model(inquiry);
        snapshot.isStandalone ? findFailedLoads(snapshot, findings) : findInCluster(model, onlyDataSource, findings);
        findInServers(model, findings);
    }
    findBlindSpots(inquiry, findings);
    return findings.finish();
}

std::string_view severityName(Finding::Severity severity) {
    return std::array<std::string_view, 4>{"problem", "warning", "unknown", "note"}[static_cast<size_t>(severity)];
}

}  // namespace henge
