#include "core/base/Units.h"
#include "core/diagnosis/Sentences.h"
#include "core/operations/actions/LastCopies.h"
#include "core/operations/membership/MembershipPlans.h"

namespace henge {

namespace {

void noteDataSources(const std::vector<SegmentId>& last, Plan& plan) {
    std::map<Name, int64_t> counts;
    for (const SegmentId& id : last) ++counts[id.dataSource];
    if (counts.size() < 2) return;
    std::vector<std::pair<Name, int64_t>> largestFirst(counts.begin(), counts.end());
    std::ranges::stable_sort(largestFirst, std::greater(), [](const auto& each) { return each.second; });
    plan.warn(fmt::format("The last copies are of {}.", listOf(largestFirst, [](const auto& each) {
                              return fmt::format("{} ({})", each.first.str(), formatCount(each.second));
                          })));
}

}  // namespace

Plan planLeave(const ClusterSnapshot& cluster, const LocalMember& member) {
    const MemberStatus status = member.status();
    Plan plan{MembershipChange{false, status.terms}};
    const auto node = member.node();
    if (!node) {
        plan.isNeeded = false;
        plan.note("This machine is not a member.");
        return plan;
    }

    // The node knows best what it serves; the cluster's picture of it may lag, or be out of reach.
    const auto own = node->snapshot();
    const Name self = status.terms.server();
    ServersBySegment copies;
    for (const auto& chunk : own->segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            const SegmentRow* known = cluster.segments.find(row.id);
            if (!known || known->usage != Usage::kUnused) copies.emplace_hint(copies.end(), row.id, std::vector{self});
        }
    }
    if (status.stage == MemberStatus::Stage::kWithdrawn) {
        plan.note("The node has withdrawn already, so queries lose nothing more.");
    } else if (copies.empty()) {
        plan.note("The node serves no used segment, so queries lose nothing.");
    } else {
        noteDataSources(judgeLoss(cluster, copies, plan), plan);
    }
    if (!copies.empty()) {
        plan.warn(
            fmt::format("No other server takes the copies that rules ask of the tier {}. To hand them over, "
                        "change those rules first, and wait until the node is empty.",
                        status.terms.tier.str()));
    }
    plan.note(
        fmt::format("The node takes its announcement back from {}, and closes {}. Your own segments return to the "
                    "embedded node.",
                    member.cluster().zooKeeper, self.str()));
    if (const Holding held = own->servers.front().served; held.numSegments > 0) {
        plan.note(fmt::format(
            "The cluster's {} ({}) stay in {}, for another join. If there will be none, delete that folder.",
            countOf(held.numSegments, "segment"), formatBytes(held.numBytes), member.cacheFolder().string()));
    }
    return plan;
}

}  // namespace henge
