#include <algorithm>
#include "core/base/Units.h"
#include "core/diagnosis/RuleChain.h"
#include "core/operations/actions/LastCopies.h"
#include "core/operations/actions/Planning.h"
#include "core/operations/actions/Visibility.h"

namespace henge {

namespace {

/// Judges direct orders to a cluster's Historicals.
class CopyJudge {
public:
    CopyJudge(Inquiry& inquiry, const CopyChange& change, const Result<std::vector<SegmentDescriptor>>& used,
              Plan& plan)
        : inquiry_(inquiry),
          snapshot_(inquiry.snapshot()),
          change_(change),
          used_(used),
          plan_(plan),
          ids_(segmentsOf(change)),
          fleet_(Fleet::of(inquiry)),
          book_(inquiry.rules()),
          when_(whenCoordinatorActs(inquiry)) {
        for (const auto& [tier, servers] : fleet_.tiers) {
            for (const Historical& server : servers) historicals_[server.name] = &server;
        }
        for (const auto& [server, segments] : change.byServer) {
            for (const SegmentDescriptor& segment : segments) orders_[segment.id()].push_back(server);
        }
    }

    void judgeLoad() {
        std::vector<SegmentId> unused;
        std::vector<SegmentId> surplus;
        std::vector<SegmentId> unknown;
        for (const auto& [id, servers] : orders_) {
            const std::optional<bool> isKept = wouldKeepLoad(id, servers);
            if (!isKept) {
                unknown.push_back(id);
            } else if (!*isKept) {
                (isUsed(id) ? surplus : unused).push_back(id);
            }
        }
        if (!unused.empty())
            plan_.warn(fmt::format("The Coordinator will undo this {}: it drops {}, as not used.", when_,
                                   describeSegments(unused)));
        if (!surplus.empty()) {
            plan_.warn(
                fmt::format("The Coordinator will undo this {}: the rules want no such copy of {}, so it takes one "
                            "away, perhaps from another server.",
                            when_, describeSegments(surplus)));
        }
        noteRest(unknown, unused.size() + surplus.size(),
                 "The rules want these copies, so the Coordinator keeps them, though it may move them.");
        if (!unused.empty()) {
            offer(MarkSegments{unused.front().dataSource, true, unused}, unused, "Mark used instead");
        } else if (!surplus.empty()) {
            offerRule(surplus);
        }
        judgeHiding();
        judgeRoom();
    }

    void judgeDrop() {
        std::vector<SegmentId> reloaded;
        std::vector<SegmentId> unknown;
        for (const auto& [id, servers] : orders_) {
            const std::optional<bool> isKept = wouldKeepDrop(id, servers);
            if (!isKept.value_or(false)) (isKept ? reloaded : unknown).push_back(id);
        }
        if (!reloaded.empty()) {
            plan_.warn(
                fmt::format("The Coordinator will undo this {}: the rules want {}, so it orders new copies, perhaps on "
                            "other servers.",
                            when_, describeSegments(reloaded)));
        }
        noteRest(unknown, reloaded.size(), "No rule wants these copies, so the Coordinator does not bring them back.");
        const std::vector<SegmentId> last = judgeLoss(snapshot_, orders_, plan_);
        if (reloaded.empty()) return;
        if (std::ranges::includes(last, reloaded)) {
            offer(MarkSegments{reloaded.front().dataSource, false, reloaded}, reloaded, "Mark unused instead");
        } else if (change_.byServer.size() == 1) {
            plan_.lastingWay = DrainServers{{change_.byServer.begin()->first}};
            plan_.lastingWayTitle = "Drain the server instead";
        }
    }

private:
    bool isUsed(const SegmentId& id) const { return used_ && findRecord(*used_, id); }

    /// Null if none matches.
    const Rule* ruleOf(const SegmentId& id) {
        const PlacedRule* placed = chains_.try_emplace(id.dataSource, *book_, id.dataSource, inquiry_.coordinatorNow())
                                       .first->second.match(id.interval);
        return placed ? placed->rule : nullptr;
    }

    /// By tier: the copies that are served, with those of `servers` counted `sign` times more.
    std::map<Name, int32_t> copiesAfter(const SegmentId& id, const std::vector<Name>& servers, int32_t sign) const {
        std::map<Name, int32_t> copies;
        for (const Name server : servers) copies[historicals_.at(server)->tier] += sign;
        if (const SegmentRow* row = snapshot_.segments.find(id)) {
            for (const Name server : row->servers) {
                if (const auto holder = historicals_.find(server); holder != historicals_.end())
                    ++copies[holder->second->tier];
            }
        }
        return copies;
    }

    /// Whether the Coordinator leaves it so; nothing if that cannot be told.
    std::optional<bool> wouldKeepLoad(const SegmentId& id, const std::vector<Name>& servers) {
        if (used_ && !isUsed(id)) return false;
        if (!used_ || !book_) return std::nullopt;
        const Rule* rule = ruleOf(id);
        if (!rule) return true;
        if (rule->effect == Rule::Effect::kUnknown) return std::nullopt;
        auto wanted = fleet_.wantedBy(*rule);
        auto copies = copiesAfter(id, servers, 1);
        const bool isKept = std::ranges::all_of(servers, [&](Name name) {
            const Historical& server = *historicals_.at(name);
            return server.takesAssignments() && copies[server.tier] <= wanted[server.tier];
        });
        return isKept && !snapshot_.knowsAllCopies() ? std::nullopt : std::optional(isKept);
    }

    std::optional<bool> wouldKeepDrop(const SegmentId& id, const std::vector<Name>& servers) {
        if (used_ && !isUsed(id)) return true;
        if (!used_ || !book_) return std::nullopt;
        const Rule* rule = ruleOf(id);
        if (!rule) return true;
        if (rule->effect == Rule::Effect::kUnknown) return std::nullopt;
        auto wanted = fleet_.wantedBy(*rule);
        auto copies = copiesAfter(id, servers, -1);
        return std::ranges::all_of(servers, [&](Name name) {
            const Name tier = historicals_.at(name)->tier;
            return copies[tier] >= wanted[tier];
        });
    }

    void noteRest(const std::vector<SegmentId>& unknown, size_t numUndone, const char* ifAllIsKept) {
        if (!unknown.empty())
            plan_.warn(fmt::format("Expect the Coordinator to undo this {}; what it wants of {} is not known.", when_,
                                   describeSegments(unknown)));
        if (unknown.empty() && numUndone == 0) plan_.note(ifAllIsKept);
        if (!used_) inquiry_.noteUnknown("Cannot read the used segments. " + used_.error().message);
    }

    void offer(Action action, const std::vector<SegmentId>& ids, const char* title) {
        if (ids.front().dataSource != ids.back().dataSource) return;
        plan_.lastingWay = std::move(action);
        plan_.lastingWayTitle = title;
    }

    void offerRule(const std::vector<SegmentId>& ids) {
        const SegmentId& first = ids.front();
        const std::vector<Name>& servers = orders_.at(first);
        const Historical& server = *historicals_.at(servers.front());
        if (server.isDecommissioning) return offer(DrainServers{{server.name}, true}, ids, "Cancel the drain instead");
        auto copies = fleet_.wantedBy(*ruleOf(first));
        copies[server.tier] = copiesAfter(first, servers, 1)[server.tier];
        offer(rulesLoading(*book_, first.dataSource, spanOf(ids), copies), ids, "Add a load rule instead");
    }

    /// A used segment may hide older ones: that is what it was published for.
    void judgeHiding() {
        std::vector<SegmentSummary> served = servedBeside(snapshot_, ids_);
        std::vector<SegmentSummary> strays;
        for (const auto& [server, segments] : change_.byServer) {
            for (const SegmentDescriptor& segment : segments)
                (isUsed(segment.id()) ? served : strays).push_back(segment.summary());
        }
        if (strays.empty()) return;
        const Visibility before(served);
        std::vector<SegmentId> hidden = before.recedingIn(before.with(strays));
        if (used_) {
            // Also what is on a server that cannot be read, or about to be loaded.
            std::vector<SegmentSummary> used;
            std::ranges::transform(*used_, std::back_inserter(used), &SegmentDescriptor::summary);
            const Visibility published = before.with(used);
            hidden = unionOf(hidden, published.recedingIn(published.with(strays)));
        }
        if (!hidden.empty()) {
            plan_.endanger(
                std::ssize(hidden),
                fmt::format("A higher version that is not in use hides the real data of {} from every query.",
                            describeSegments(hidden)));
        } else if (!used_ && !snapshot_.knowsAllCopies()) {
            plan_.endanger(std::ssize(ids_),
                           fmt::format("Whether {} would hide real data cannot be told.", describeSegments(ids_)));
        }
    }

    void judgeRoom() {
        for (const auto& [name, segments] : change_.byServer) {
            Holding load;
            for (const SegmentDescriptor& segment : segments) load.add(1, segment.summary().numBytes);
            if (const int64_t room = historicals_.at(name)->freeBytes(); room < load.numBytes) {
                plan_.warn(fmt::format("{} has room for {}, and this takes {}.", name.str(),
                                       formatBytes(std::max<int64_t>(room, 0)), formatBytes(load.numBytes)));
            }
        }
    }

    Inquiry& inquiry_;
    const ClusterSnapshot& snapshot_;
    const CopyChange& change_;
    const Result<std::vector<SegmentDescriptor>>& used_;
    Plan& plan_;
    std::vector<SegmentId> ids_;
    Fleet fleet_;
    const RuleBook* book_;
    std::string when_;
    std::map<Name, const Historical*> historicals_;
    std::map<Name, RuleChain> chains_;
    /// The servers that are to load or drop each segment.
    ServersBySegment orders_;
};

/// Leaves out what the servers' own feeds show to be so.
CopyChange narrowed(Planner& planner, const CopyChange& change) {
    CopyChange rest{change.action};
    const bool isLoad = change.action == SegmentAction::kLoad;
    for (const auto& [server, segments] : change.byServer) {
        // What a server that has left had loaded is gone with it.
        if (!isLoad && planner.isUndo && !planner.connection.snapshot()->findHistorical(server)) continue;
        std::set<SegmentId> ids;
        for (const SegmentDescriptor& segment : segments) ids.insert(segment.id());
        const std::vector<SegmentDescriptor> served = planner.records.served(planner.historicalUrl(server), ids);
        for (const SegmentDescriptor& segment : segments) {
            if ((findRecord(served, segment.id()) == nullptr) == isLoad) rest.byServer[server].push_back(segment);
        }
    }
    return rest;
}

}  // namespace

Plan planChange(Planner& planner, const CopyChange& change) {
    if (const EmbeddedConnection* node = planner.embedded()) return planOnEmbeddedNode(*node, change);
    planner.requireCluster("Loading or dropping");
    const bool isLoad = change.action == SegmentAction::kLoad;
    CopyChange rest = narrowed(planner, change);
    if (rest.byServer.empty()) {
        Plan plan{rest};
        plan.note(isLoad ? "It is served there already." : "It is no longer served there.");
        return plan;
    }
    const auto used = attempt([&] { return planner.usedAround<SegmentDescriptor>(segmentsOf(rest)); });
    // A feed may leave out where the files are.
    for (auto& [server, segments] : rest.byServer) {
        for (SegmentDescriptor& segment : segments) {
            if (const SegmentDescriptor* record = used && isLoad ? findRecord(*used, segment.id()) : nullptr)
                segment = *record;
        }
    }
    Plan plan = planner.judge([&](Inquiry& inquiry, Plan& judged) {
        for (const auto& [server, segments] : rest.byServer) {
            if (!inquiry.snapshot().findHistorical(server))
                fail(ErrorCode::kUnavailable, "{} has left the cluster.", server.str());
        }
        CopyJudge judge(inquiry, rest, used, judged);
        if (inquiry.isComplete()) isLoad ? judge.judgeLoad() : judge.judgeDrop();
    });
    plan.change = std::move(rest);
    return plan;
}

}  // namespace henge
