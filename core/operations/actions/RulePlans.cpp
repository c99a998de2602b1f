#include <algorithm>
#include "core/base/Units.h"
#include "core/diagnosis/RuleChain.h"
#include "core/diagnosis/forecast/Forecast.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "core/operations/actions/KillPolicy.h"
#include "core/operations/actions/Planning.h"
#include "core/operations/actions/SameRules.h"
#include "core/operations/actions/Visibility.h"
#include "core/operations/membership/MembershipPlans.h"

namespace henge {

namespace {

using enum Question::Topic;

/// The most groups of lost segments that get a sentence each.
constexpr size_t kMaxGroupsShown = 8;

struct StoredRules {
    Json rules;
    bool areDefaults = false;
};

/// Throws if someone has changed them since `save.basedOn` was read.
StoredRules readStored(const Planner& planner, const SaveRules& save) {
    StoredRules stored;
    planner.judge([&](Inquiry& inquiry, Plan&) {
        const RuleBook* book = requiredRules(inquiry);
        if (!book) return;
        stored = {jsonOf(book->of(save.dataSource)), save.dataSource == book->defaultsKey};
        if (!save.basedOn || areSameRules(*save.basedOn, stored.rules) || areSameRules(save.rules, stored.rules))
            return;
        const auto latest = inquiry.read({kRuleHistory, inquiry.coordinator(), save.dataSource}, "the rules' history",
                                         AuditEntry::latestIn);
        if (!inquiry.isComplete()) return;
        fail(ErrorCode::kNotAllowed, "The rules of {} were changed{}, after {}. Read them again, and redo the edit.",
             save.dataSource.str(), latest && *latest ? " " + (*latest)->describe() : "",
             planner.isUndo ? "that action" : "they were read");
    });
    return stored;
}

/// Judges segments that the forecast could not, by their rule alone.
class RuleComparison {
public:
    RuleComparison(const RuleBook& before, const Scenario& scenario, Fleet fleet, Millis now)
        : before_(before), after_(scenario.appliedTo(before)), fleet_(std::move(fleet)), now_(now) {}

    /// The rule that takes over, if it may leave the segment no copy.
    const Rule* threatTo(const SegmentId& id) {
        const PlacedRule* old =
            chainsBefore_.try_emplace(id.dataSource, before_, id.dataSource, now_).first->second.match(id.interval);
        const PlacedRule* placed =
            chainsAfter_.try_emplace(id.dataSource, after_, id.dataSource, now_).first->second.match(id.interval);
        if (!placed) return nullptr;
        const Rule& rule = *placed->rule;
        if (rule.effect == Rule::Effect::kUnknown || rule.isPartial) return &rule;
        if (old && old->rule->effect == rule.effect && old->rule->copiesByTier == rule.copiesByTier) return nullptr;
        const bool keepsCopy = std::ranges::any_of(fleet_.wantedBy(rule),
                                                   [&](const auto& each) { return fleet_.tiers.contains(each.first); });
        return keepsCopy ? nullptr : &rule;
    }

private:
    const RuleBook& before_;
    RuleBook after_;
    Fleet fleet_;
    Millis now_;
    std::map<Name, RuleChain> chainsBefore_;
    std::map<Name, RuleChain> chainsAfter_;
};

/// Adds each segment that the change itself loses to `endangered`, once.
void judgeLosses(const Forecast& outlook, std::set<SegmentId>& endangered, Plan& plan) {
    size_t numGroups = 0;
    int64_t numMore = 0;
    for (const auto* groups : {&outlook.losses, &outlook.markedUnused}) {
        for (const auto& group : *groups) {
            if (group.isAlreadySo) continue;
            std::vector<SegmentId> ids;
            std::ranges::copy_if(group.segments, std::back_inserter(ids),
                                 [&](const SegmentId& id) { return endangered.insert(id).second; });
            if (ids.empty()) continue;
            if (++numGroups > kMaxGroupsShown) {
                numMore += std::ssize(ids);
                continue;
            }
            plan.endanger(
                std::ssize(ids),
                fmt::format("{} {}. {}", groups == &outlook.losses ? "Queries lose" : "The Coordinator marks unused",
                            describeSegments(ids), group.why));
        }
    }
    if (numMore > 0)
        plan.endanger(numMore, fmt::format("{} more are lost; a preview lists them.", formatCount(numMore)));
}

/// Those that may be used, and that the forecast did not see or is unsure of.
std::vector<SegmentId> unjudgedSegments(const ClusterSnapshot& snapshot,
                                        const std::optional<std::vector<SegmentSummary>>& used, bool isSure) {
    std::vector<SegmentId> ids;
    if (used) {
        for (const SegmentSummary& segment : *used) {
            const SegmentRow* row = snapshot.segments.find(segment.id);
            if (row && row->usage == Usage::kOvershadowed) continue;
            if (!isSure || !row || row->usage != Usage::kUsed) ids.push_back(segment.id);
        }
        return ids;
    }
    for (const auto& chunk : snapshot.segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (row.usage == Usage::kUnknown || (!isSure && row.usage == Usage::kUsed)) ids.push_back(row.id);
        }
    }
    return ids;
}

/// `used` is the datasource's list as the metadata store has it now, where the snapshot's may be minutes old.
void judgeSave(Inquiry& inquiry, RuleChange& change, const std::optional<std::vector<SegmentSummary>>& used,
               Plan& plan) {
    const Scenario scenario{.rules = {{change.save.dataSource, rulesFromJson(change.save.rules)}}};
    const RuleBook* book = requiredRules(inquiry);
    const std::string when = whenCoordinatorActs(inquiry);
    inquiry.properties(inquiry.overlord());
    const Result<Forecast> outlook = forecast(inquiry, scenario);
    if (!inquiry.isComplete()) return;
    if (!outlook && !used) throw Failure(outlook.error());

    std::set<SegmentId> endangered;
    std::set<SegmentId> dropped;
    if (outlook) {
        judgeLosses(*outlook, endangered, plan);
        for (const auto& group : outlook->markedUnused) {
            if (!group.isAlreadySo) dropped.insert(group.segments.begin(), group.segments.end());
        }
    }
    RuleComparison comparison(*book, scenario, Fleet::of(inquiry), inquiry.coordinatorNow());
    std::vector<SegmentId> doubtful;
    for (const SegmentId& id : unjudgedSegments(inquiry.snapshot(), used, outlook && outlook->unknowns.empty())) {
        const Rule* threat = comparison.threatTo(id);
        if (threat && endangered.insert(id).second) doubtful.push_back(id);
        if (threat && threat->effect == Rule::Effect::kDrop) dropped.insert(id);
    }
    if (!doubtful.empty())
        plan.endanger(std::ssize(doubtful),
                      fmt::format("The new rules may leave no copy of {}.", describeSegments(doubtful)));

    change.dropped.assign(dropped.begin(), dropped.end());
    if (!dropped.empty()) noteUndoDeadline(inquiry, change.dropped, plan);
    if (outlook) {
        for (const RuleWarning& warning : outlook->warnings) {
            // An undo marks them used itself.
            if (change.restored.empty() || warning.text.find("mark them used") == std::string::npos)
                plan.warn(warning.text);
        }
        noteForecast(inquiry, *outlook, plan);
        if (endangered.empty()) plan.note(outlook->summary());
    } else {
        plan.warn("There is no preview. " + outlook.error().message);
    }
    if (used && used->empty() && change.restored.empty())
        plan.warn(fmt::format("\"{}\" has no used segment; check the name.", change.save.dataSource.str()));
    plan.note(fmt::format("The Coordinator applies the rules {}.", when));
}

/// Narrows `change.restored` to what can come back. False if all of that is used at present.
bool judgeRestoring(Planner& planner, RuleChange& change, Plan& plan) {
    const std::vector<SegmentSummary> used = planner.usedAround(change.restored);
    std::map<Name, std::vector<SegmentId>> unused;
    std::vector<SegmentId> kept;
    for (const SegmentId& id : change.restored) (findRecord(used, id) ? kept : unused[id.dataSource]).push_back(id);
    std::vector<SegmentId> returning;
    for (auto& [dataSource, ids] : unused) {
        const size_t numWanted = ids.size();
        const Result<Plan> marks = attempt([&] { return planChange(planner, MarkSegments{dataSource, true, ids}); });
        ids = marks ? segmentsOf(marks->change) : std::vector<SegmentId>();
        if (ids.size() < numWanted) {
            plan.warn(fmt::format("{} of {} cannot come back. {}",
                                  countOf(static_cast<int64_t>(numWanted - ids.size()), "segment"), dataSource.str(),
                                  marks ? "They have since been killed or overshadowed." : marks.error().message));
        }
        if (marks && marks->numEndangered > 0) plan.endanger(marks->numEndangered, marks->consequences.front().text);
        returning.insert(returning.end(), ids.begin(), ids.end());
    }
    // The Coordinator may yet mark the others before the rules are saved.
    change.restored = unionOf(kept, returning);
    if (!returning.empty())
        plan.note(fmt::format("What those rules dropped is marked used again: {}.", describeSegments(returning)));
    return !returning.empty();
}

}  // namespace

Plan planChange(Planner& planner, const RuleChange& change) {
    planner.requireCluster("Saving rules");
    if (!change.save.rules.isArray()) fail(ErrorCode::kInvalidInput, "The rules must be a list.");
    const StoredRules stored = readStored(planner, change.save);
    if (stored.areDefaults && change.save.rules.asArray().empty())
        fail(ErrorCode::kInvalidInput, "The default rules cannot be empty.");
    RuleChange narrowed{.save = {change.save.dataSource, change.save.rules, stored.rules}, .restored = change.restored};

    Plan plan;
    const bool isSame = areSameRules(change.save.rules, stored.rules);
    if (isSame) {
        plan.note("The Coordinator has these rules already.");
    } else {
        std::optional<std::vector<SegmentSummary>> used;
        if (!stored.areDefaults)
            used = planner.records.used(planner.coordinatorUrl(), change.save.dataSource, {kEternity});
        plan = planner.judge([&](Inquiry& inquiry, Plan& judged) { judgeSave(inquiry, narrowed, used, judged); });
        if (planner.member) judgeRulesNamingMember(*planner.member, rulesFromJson(change.save.rules), plan);
        // An undo must not bring back what was unused before.
        if (!used) used = planner.usedAround(narrowed.dropped);
        std::erase_if(narrowed.dropped, [&](const SegmentId& id) { return !findRecord(*used, id); });
    }
    const bool restores = judgeRestoring(planner, narrowed, plan);
    plan.isNeeded = !isSame || restores;
    plan.change = std::move(narrowed);
    return plan;
}

}  // namespace henge
