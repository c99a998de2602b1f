#include "core/diagnosis/FindingList.h"

#include <algorithm>
#include <tuple>
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum Finding::Severity;

std::string harmOf(const Finding& finding) {
    const int64_t count = finding.segments.numSegments;
    if (count == 0) return "";
    const std::string subject = fmt::format("{} ({}) of {}", countOf(count, "segment"),
                                            formatBytes(finding.segments.numBytes), listOf(finding.dataSources));
    const int64_t numMissing = finding.missing.numSegments;
    if (numMissing == count) return fmt::format("{} {} missing from queries.", subject, count == 1 ? "is" : "are");
    if (numMissing > 0)
        return fmt::format("{}; {} of them ({}) {} missing from queries.", subject, formatCount(numMissing),
                           formatBytes(finding.missing.numBytes), numMissing == 1 ? "is" : "are");
    const bool lacksCopies =
        finding.cause.kind >= CauseKind::kNoCoordinator && finding.cause.kind <= CauseKind::kLoadFailing;
    return lacksCopies ? fmt::format("{} {} fewer copies than wanted.", subject, count == 1 ? "has" : "have")
                       : subject + ".";
}

}  // namespace

FindingList::Entry& FindingList::add(const Cause& cause, Finding::Severity severity) {
    Entry& entry = entries_.try_emplace({cause.kind, cause.place}, Entry{{severity, cause}}).first->second;
    entry.finding.severity = std::min(entry.finding.severity, severity);
    return entry;
}

void FindingList::count(Entry& entry, const Cause& cause, const SegmentRow& row, bool isMissing) {
    if (std::exchange(entry.lastCounted, &row) == &row) return;
    Finding& finding = entry.finding;
    finding.segments.add(1, row.numBytes);
    if (finding.dataSources.empty() || finding.dataSources.back() != row.id.dataSource)
        finding.dataSources.push_back(row.id.dataSource);
    std::vector<SegmentId>& examples = isMissing ? finding.examples : entry.otherExamples;
    if (examples.size() < Finding::kMaxExamples) examples.push_back(row.id);
    if (!isMissing) return;
    if (finding.missing.numSegments == 0) finding.cause = cause;
    finding.missing.add(1, row.numBytes);
    // Every new segment waits a run, and that is no fault.
    if (finding.severity == kWarning && cause.kind != CauseKind::kNotYetAssigned) finding.severity = kProblem;
}

std::vector<Finding> FindingList::finish() {
    std::vector<Finding> findings;
    for (auto& [key, entry] : entries_) {
        Finding& finding = findings.emplace_back(std::move(entry.finding));
        finding.examples.insert(finding.examples.end(), entry.otherExamples.begin(), entry.otherExamples.end());
        finding.examples.resize(std::min(finding.examples.size(), Finding::kMaxExamples));
        finding.title = titleOf(finding.cause);
        finding.harm = harmOf(finding);
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& each) {
        // What stops the whole cluster comes before what hurts a part of it.
        const bool isOfWholeCluster =
            each.cause.kind == CauseKind::kNoBroker ||
            (each.cause.kind >= CauseKind::kNoCoordinator && each.cause.kind <= CauseKind::kMetadataStoreDown);
        return std::tuple(each.severity, !isOfWholeCluster, -each.missing.numBytes, -each.missing.numSegments,
                          -each.segments.numBytes);
    });
    return findings;
}

}  // namespace henge
