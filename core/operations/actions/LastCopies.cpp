#include "core/operations/actions/LastCopies.h"

#include <algorithm>
#include "core/operations/actions/Planning.h"
#include "core/operations/actions/Visibility.h"

namespace henge {

std::vector<SegmentId> judgeLoss(const ClusterSnapshot& snapshot, const ServersBySegment& copies, Plan& plan) {
    std::set<Name> trusted;
    for (const ServerState& server : snapshot.servers) {
        if (server.inventory.state == Freshness::State::kLive && server.unreachableBecause.empty())
            trusted.insert(server.name);
    }
    std::set<std::pair<SegmentId, Name>> leaving;
    for (const QueueEntry& entry : *snapshot.queue) {
        if (entry.action == SegmentAction::kDrop && entry.segment) leaving.emplace(*entry.segment, entry.server);
    }
    std::vector<SegmentId> last;
    bool isSure = snapshot.knowsAllCopies();
    for (const auto& [id, servers] : copies) {
        bool hasCopy = false;
        bool hasDoubtfulCopy = false;
        if (const SegmentRow* row = snapshot.segments.find(id)) {
            for (const Name holder : row->servers) {
                if (std::ranges::binary_search(servers, holder)) continue;
                (trusted.contains(holder) && !leaving.contains({id, holder}) ? hasCopy : hasDoubtfulCopy) = true;
            }
        }
        if (hasCopy) continue;
        last.push_back(id);
        isSure = isSure && !hasDoubtfulCopy;
    }
    if (last.empty()) {
        plan.note("Other servers keep a copy, so queries lose nothing.");
        return last;
    }
    const Visibility before(servedBeside(snapshot, last));
    const Visibility after = before.without(last);
    plan.endanger(std::ssize(last),
                  fmt::format("This removes the last {}copy of {}. Queries then succeed without those rows.",
                              isSure ? "" : "certain ", describeSegments(last)));
    if (const auto siblings = before.recedingIn(after); !siblings.empty()) {
        plan.endanger(std::ssize(siblings),
                      fmt::format("This also hides {}: a version that lacks a core partition answers nothing.",
                                  describeSegments(siblings)));
    }
    if (const auto older = after.recedingIn(before); !older.empty())
        plan.warn(fmt::format("An older version answers in their place: {}.", describeSegments(older)));
    return last;
}

}  // namespace henge
