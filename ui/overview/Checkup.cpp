#include "ui/overview/Checkup.h"

#include <array>

#include "core/base/Text.h"
#include "core/diagnosis/SegmentState.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

std::string filterFor(const Finding& finding, const ClusterSnapshot& snapshot) {
    const bool knowsAllCopies = snapshot.knowsAllCopies();
    std::set<SegmentState> states;
    for (const SegmentId& id : finding.examples) {
        if (const SegmentRow* row = snapshot.segments.find(id)) states.insert(stateOf(*row, knowsAllCopies));
    }
    if (states.empty()) return {};
    std::string words = finding.dataSources.size() == 1 ? finding.dataSources.front().str() + "_ " : "";
    if (states.size() == 1) words += asciiLower(stateName(*states.begin()));
    return std::string(trimmed(words));
}

}  // namespace

Result<Checkup> takeCheckup(Connection& connection, const std::stop_token& stop) {
    const auto snapshot = connection.snapshot();
    return consultDoctor(connection, std::nullopt, kBackgroundEvidenceAge, stop)
        .map([&](const std::vector<Finding>& findings) {
            Checkup checkup{.isSettled = snapshot->isSettled(), .hasSegments = snapshot->segments.size() > 0};
            for (const Finding& finding : findings)
                checkup.findings.push_back({finding, filterFor(finding, *snapshot)});
            return checkup;
        });
}

Tone toneOf(Finding::Severity severity) {
    return std::array{Tone::kBad, Tone::kWarning, Tone::kMuted, Tone::kMuted}[static_cast<size_t>(severity)];
}

}  // namespace henge
