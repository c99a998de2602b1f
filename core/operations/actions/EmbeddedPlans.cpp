#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/actions/Planning.h"
#include "core/operations/actions/Visibility.h"

namespace henge {

namespace {

bool canBeLoadedAgain(const SegmentDescriptor& segment) {
    const Json loadSpec = segment.json()["loadSpec"];
    // Asking remote storage would hold up the plan, and the queue tells if a load from there fails.
    if (segment.summary().isTombstone || loadSpec["type"] != Json("local")) return true;
    std::error_code unreadable;
    return loadSpec["path"].isString() && std::filesystem::exists(loadSpec.text("path"), unreadable);
}

}  // namespace

Plan planOnEmbeddedNode(const EmbeddedConnection& node, const CopyChange& change) {
    node.requireOwnCache();
    const auto snapshot = node.snapshot();
    const bool isLoad = change.action == SegmentAction::kLoad;
    CopyChange rest{change.action};
    std::vector<SegmentSummary> summaries;
    std::set<SegmentId> withoutFiles;
    Holding total;
    for (const auto& [server, segments] : change.byServer) {
        for (const SegmentDescriptor& segment : segments) {
            if ((snapshot->segments.find(segment.id()) == nullptr) != isLoad) continue;
            rest.byServer[server].push_back(segment);
            summaries.push_back(segment.summary());
            total.add(1, segment.summary().numBytes);
            if (!canBeLoadedAgain(segment)) withoutFiles.insert(segment.id());
        }
    }
    Plan plan{rest};
    const std::vector<SegmentId> ids = segmentsOf(rest);
    if (ids.empty()) {
        plan.note(isLoad ? "It is loaded already." : "It is no longer loaded.");
        return plan;
    }

    const Visibility before(servedBeside(*snapshot, ids), IncompleteVersions::kShownInGaps);
    const Visibility after = isLoad ? before.with(summaries) : before.without(ids);
    const std::vector<SegmentId> lacking(withoutFiles.begin(), withoutFiles.end());
    if (isLoad) {
        plan.note(fmt::format("This copies {}, {}, into the node's cache.", describeSegments(ids),
                              formatBytes(total.numBytes)));
        if (!lacking.empty())
            plan.warn(fmt::format("The files of {} are not on this machine.", describeSegments(lacking)));
    } else {
        plan.note(fmt::format("This removes {}, {}, from the node's cache. The files that they were loaded from stay.",
                              describeSegments(ids), formatBytes(total.numBytes)));
        if (!lacking.empty()) {
            plan.endanger(std::ssize(lacking),
                          fmt::format("The cache holds the last copy of {}: the files are gone, so there is no undo.",
                                      describeSegments(lacking)));
        }
        if (const auto older = after.recedingIn(before); !older.empty())
            plan.warn(fmt::format("An older version answers in their place: {}.", describeSegments(older)));
    }
    if (const auto hidden = before.recedingIn(after); !hidden.empty())
        plan.endanger(std::ssize(hidden),
                      fmt::format("Another version then hides the data of {}.", describeSegments(hidden)));
    return plan;
}

}  // namespace henge
