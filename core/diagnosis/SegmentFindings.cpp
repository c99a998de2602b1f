#include "core/diagnosis/SegmentFindings.h"

#include <absl/container/inlined_vector.h>
#include <algorithm>
#include <tuple>
#include "core/diagnosis/MissingCopies.h"
#include "core/diagnosis/RoutingCauses.h"
#include "core/diagnosis/RuleCauses.h"
#include "core/diagnosis/Sentences.h"
#include "core/diagnosis/VersionMap.h"

namespace henge {

namespace {

using enum CauseKind;
using Finding::Severity::kNote;
using Finding::Severity::kProblem;
using Finding::Severity::kWarning;
using Rows = std::span<const SegmentRow* const>;

constexpr size_t kMaxRowsInVain = 50'000;

/// Equal for segments of one datasource that have the same causes.
using Likeness = absl::InlinedVector<uintptr_t, 8>;

/// A likeness begins with the address of the winning rule, or else with the check that formed it.
enum Check : uintptr_t { kWithoutRule = 1, kByBrokers, kByPartitions, kAsOlderVersion, kByStray };

struct Charge {
    FindingList::Entry* entry;
    Cause cause;
    /// False for what keeps no segment from all queries, whether or not it is served.
    bool canHide = true;
};

using Charges = std::vector<Charge>;

/// What all datasources share.
struct Context {
    Context(PlacementModel& placement, const CoordinatorState& state, FindingList& list)
        : model(placement), coordinator(state), findings(list), brokers(BrokerFilter::ofAll(placement.inquiry())) {
        for (const ServerState& server : model.inquiry().snapshot().servers) {
            const Historical* historical = server.role == ServerRole::kHistorical ? model.server(server.name) : nullptr;
            if (historical && !server.inventory.hasData() && historical->servedBytes != 0)
                blindTiers.insert(server.tier);
        }
    }

    PlacementModel& model;
    const CoordinatorState& coordinator;
    FindingList& findings;
    std::vector<BrokerFilter> brokers;
    /// Those with a server that may hold copies which cannot be seen from here.
    std::set<Name> blindTiers;
};

class DataSourceExam {
public:
    DataSourceExam(Context& context, Rows rows)
        : context_(context), model_(context.model), rows_(rows), name_(rows.front()->id.dataSource) {
        Inquiry& inquiry = model_.inquiry();
        if (const RuleBook* book = inquiry.rules()) rules_.emplace(*book, name_, inquiry.coordinatorNow());
    }

    void run() {
        // On a large cluster the used list is minutes old, and still names what compaction has replaced since.
        const VersionMap newcomers(
            summariesOf(rowsWhere([](const SegmentRow* row) { return row->usage == Usage::kUnknown; })));
        bool isAnyOutOfPlace = false;
        for (const SegmentRow* row : rows_) {
            if (row->usage == Usage::kUsed && newcomers.replacementsOf(row->id).empty()) checkCopies(*row);
            if (isWantedByQueries(*row) && !row->servers.empty()) checkBrokers(*row);
            isAnyOutOfPlace |= row->usage == (row->servers.empty() ? Usage::kUsed : Usage::kUnused);
        }
        if (!context_.blindTiers.empty() || !model_.inquiry().snapshot().usedSegments.hasData()) return;
        checkPartitions(newcomers);
        if (isAnyOutOfPlace) checkVersions();
    }

private:
    static bool isWantedByQueries(const SegmentRow& row) { return row.usage == Usage::kUsed && !row.isTombstone; }

    template <class Test>
    std::vector<const SegmentRow*> rowsWhere(Test test) const {
        std::vector<const SegmentRow*> rows;
        std::ranges::copy_if(rows_, std::back_inserter(rows), test);
        return rows;
    }

    static std::vector<SegmentSummary> summariesOf(const std::vector<const SegmentRow*>& rows) {
        std::vector<SegmentSummary> summaries;
        summaries.reserve(rows.size());
        for (const SegmentRow* row : rows) summaries.push_back(*row);
        return summaries;
    }

    void charge(Charges& charges, Cause cause, Finding::Severity severity) {
        FindingList::Entry& entry = context_.findings.add(cause, severity);
        charges.push_back({&entry, std::move(cause), severity != kNote});
    }

    template <class Find>
    void countAmongLike(const Likeness& likeness, const SegmentRow& row, bool isMissing, Find find) {
        const auto [found, isNew] = charges_.try_emplace(likeness);
        if (isNew) find(found->second);
        for (const Charge& each : found->second)
            FindingList::count(*each.entry, each.cause, row, isMissing && each.canHide);
    }

    const Demand& demandOf(const PlacedRule& rule, const SegmentRow& row) {
        const auto [found, isNew] = demands_.try_emplace(&rule);
        if (!isNew) return found->second;
        // Falling through to the defaults is common and meant, so only a datasource's own last word is doubted.
        const auto note = rule.isDefault || rule.rule->range != Rule::Range::kForever
                              ? std::nullopt
                              : unexpectedRuleNote(*rules_, rule, row.id, model_.inquiry().coordinatorNow());
        if (note)
            context_.findings.add({note->kind, note->certainty, fmt::format("In {}: {}", quoted(name_), note->evidence),
                                   note->fix, note->offers},
                                  kNote);
        return found->second = model_.demandOf(rule);
    }

    void checkCopies(const SegmentRow& row) {
        const bool isMissing = row.servers.empty() && !row.isTombstone && context_.blindTiers.empty();
        const PlacedRule* rule = rules_ ? rules_->match(row.id.interval) : nullptr;
        if (!rules_ || (rule && rule->rule->effect == Rule::Effect::kUnknown))
            return checkCopiesWithoutRule(row, isMissing);
        const Demand* demand = rule ? &demandOf(*rule, row) : nullptr;
        Likeness likeness{reinterpret_cast<uintptr_t>(rule), isMissing};
        if (!demand || demand->copiesByTier.empty()) {
            return countAmongLike(likeness, row, isMissing, [&](Charges& charges) {
                const Cause cause = *ruleCause(model_, *rules_, rule, row.id);
                charge(charges, cause, cause.kind == kZeroReplicas || cause.kind == kDroppedByRule ? kNote : kWarning);
            });
        }

        std::vector<Shortfall> shortfalls = model_.shortfalls(row, row.servers, *demand);
        std::erase_if(shortfalls, [&](const Shortfall& each) { return context_.blindTiers.contains(each.tier); });
        if (shortfalls.empty()) return;
        const auto isElsewhere = [&](Name holder) {
            return !demand->copiesByTier.contains(model_.server(holder)->tier);
        };
        const auto isUnsynced = [&](Name holder) { return context_.coordinator.unsynced.contains(holder); };
        likeness.push_back(
            bitsOf({row.numWantedCopies < 0, row.numWantedCopies == demand->numCopies(),
                    std::ranges::any_of(row.servers, isElsewhere), std::ranges::any_of(row.servers, isUnsynced)}));
        for (const Shortfall& each : shortfalls) {
            likeness.push_back(reinterpret_cast<uintptr_t>(&each.tier.str()));
            likeness.push_back(
                bitsOf({each.numServed > 0, each.numUnplaced > 0, each.numEligible > 0, each.isDecommissioning,
                        each.lacksRoom, each.hasFullQueues, each.failedOn != nullptr}));
            for (const QueuePlace& place : each.queued)
                likeness.push_back(
                    bitsOf({place.isWorkedOn(), place.hasFailedBefore(), isUnsynced(place.server->name)}));
        }
        countAmongLike(likeness, row, isMissing,
                       [&](Charges& charges) { explainShortfalls(row, *demand, shortfalls, charges); });
    }

    static uintptr_t bitsOf(std::initializer_list<bool> flags) {
        uintptr_t bits = 1;
        for (const bool flag : flags) bits = bits << 1U | static_cast<uintptr_t>(flag);
        return bits;
    }

    void explainShortfalls(const SegmentRow& row, const Demand& demand, const std::vector<Shortfall>& shortfalls,
                           Charges& charges) {
        const CoordinatorState& coordinator = context_.coordinator;
        if (auto partial =
                coordinator.isAssigning ? partialLoadCause(demand, row.id, row.numWantedCopies) : std::nullopt)
            return charge(charges, std::move(*partial), kWarning);
        const Candidate candidate{row, row.servers, demand, row.numWantedCopies};
        for (Cause& cause : whyMissing(model_, coordinator, candidate, shortfalls, {}).causes)
            charge(charges, std::move(cause), kWarning);
        // A segment that the servers could not take anyway does not wait for the Coordinator.
        const auto canBeAssigned = [](const Shortfall& each) { return each.numEligible > 0; };
        if (charges.empty() || std::ranges::any_of(shortfalls, canBeAssigned)) blameCoordinator(row, charges);
        if (auto note = awaitingTierNote(model_, row.servers, demand, shortfalls.front()))
            charge(charges, std::move(*note), kNote);
    }

    void blameCoordinator(const SegmentRow& row, Charges& charges) {
        if (!context_.coordinator.causes.empty()) charge(charges, context_.coordinator.causes.front(), kWarning);
        if (!charges.empty()) return;
        charge(charges,
               {kUnexplained, Certainty::kSuspected,
                fmt::format("{} has {} of {}, and what could be read shows no cause.", row.id.str(), row.servers.size(),
                            countOf(std::max<int>(row.numWantedCopies, 1), "copy")),
                "Search the Coordinator's log for the segment's id."},
               kWarning);
    }

    void checkCopiesWithoutRule(const SegmentRow& row, bool isMissing) {
        if (!context_.blindTiers.empty() || !(row.isUnavailable() || row.isUnderReplicated())) return;
        countAmongLike({kWithoutRule, isMissing}, row, isMissing,
                       [&](Charges& charges) { blameCoordinator(row, charges); });
    }

    void checkBrokers(const SegmentRow& row) {
        Likeness likeness{kByBrokers};
        for (const Name holder : row.servers) {
            const Historical& server = *model_.server(holder);
            likeness.push_back(reinterpret_cast<uintptr_t>(&server.tier.str()) + (server.isCloneTarget ? 1 : 0));
            likeness.push_back(server.priority);
        }
        countAmongLike(likeness, row, true, [&](Charges& charges) {
            if (context_.brokers.empty()) return charge(charges, noBrokerCause(), kProblem);
            std::vector<Cause> causes;
            bool isRouted = !context_.blindTiers.empty();
            for (const BrokerFilter& broker : context_.brokers) {
                const std::vector<Cause> own = broker.causes(model_, name_, row.servers);
                isRouted |= own.empty();
                causes.insert(causes.end(), own.begin(), own.end());
            }
            // Brokers that each watch a part are a common design.
            for (Cause& cause : causes) charge(charges, std::move(cause), isRouted ? kNote : kWarning);
        });
    }

    void checkPartitions(const VersionMap& newcomers) {
        std::vector<int32_t> present;
        for (size_t begin = 0, end = 0; begin < rows_.size(); begin = end) {
            const SegmentRow& first = *rows_[begin];
            present.clear();
            for (; end < rows_.size() && rows_[end]->id.interval == first.id.interval &&
                   rows_[end]->id.version == first.id.version;
                 ++end) {
                if (!rows_[end]->servers.empty()) present.push_back(rows_[end]->id.partition);
            }
            const std::vector<int32_t> absent =
                present.empty() ? present : absentPartitions(first.numCorePartitions, present);
            if (!absent.empty() && newcomers.replacementsOf(first.id).empty())
                countHiddenPartitions(rows_.subspan(begin, end - begin), absent);
        }
    }

    void countHiddenPartitions(Rows partitions, const std::vector<int32_t>& absent) {
        const bool isUsed =
            std::ranges::any_of(partitions, [&](const SegmentRow* row) { return row->id.partition == absent.front(); });
        for (const SegmentRow* row : partitions) {
            if (!isWantedByQueries(*row) || row->servers.empty()) continue;
            countAmongLike({kByPartitions}, *row, true, [&](Charges& charges) {
                charge(charges,
                       corePartitionCause(*row, absent,
                                          fmt::format("Partition {} is {}.", absent.front(),
                                                      isUsed ? "used, but has no copy" : "no longer a used segment")),
                       kWarning);
            });
        }
    }

    /// Compares what is served with what should be.
    void checkVersions() {
        const auto served = rowsWhere([](const SegmentRow* row) { return !row->servers.empty(); });
        std::vector<VisiblePart> strays;
        for (const VisiblePart& part : visibleParts(summariesOf(served), IncompleteVersions::kHidden)) {
            const SegmentRow& row = *served[part.segment];
            if (row.usage == Usage::kUnused) strays.push_back(part);
            if (row.usage == Usage::kOvershadowed)
                countAmongLike({kAsOlderVersion}, row, false, [&](Charges& charges) {
                    charge(charges, olderVersionNote(row.id, part.interval), kWarning);
                });
        }
        if (strays.empty()) return;
        for (const SegmentRow* row : served) {
            if (!isWantedByQueries(*row)) continue;
            const auto near = overlapping(strays, row->id.interval);
            const auto stray = std::ranges::find_if(
                near, [&](const VisiblePart& part) { return served[part.segment]->id.version > row->id.version; });
            if (stray == near.end()) continue;
            countAmongLike({kByStray}, *row, true, [&](Charges& charges) {
                charge(charges, straySegmentCause(served[stray->segment]->id, served[stray->segment]->servers),
                       kWarning);
            });
        }
    }

    Context& context_;
    PlacementModel& model_;
    Rows rows_;
    Name name_;
    std::optional<RuleChain> rules_;
    std::map<const PlacedRule*, Demand> demands_;
    absl::flat_hash_map<Likeness, Charges> charges_;
};

}  // namespace

void findInSegments(PlacementModel& model, const CoordinatorState& coordinator, std::optional<Name> onlyDataSource,
                    FindingList& findings) {
    Context context(model, coordinator, findings);
    if (!model.inquiry().isComplete()) return;
    std::vector<const SegmentRow*> rows;
    size_t numRowsInVain = 0;
    const auto examineRows = [&] {
        // A pass that wants more evidence is thrown away, so it goes on only far enough to learn what else it needs.
        if (!rows.empty() && numRowsInVain < kMaxRowsInVain) DataSourceExam(context, rows).run();
        if (!model.inquiry().isComplete()) numRowsInVain += rows.size();
        rows.clear();
    };
    for (const auto& chunk : model.inquiry().snapshot().segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (onlyDataSource && row.id.dataSource != *onlyDataSource) continue;
            if (!rows.empty() && rows.back()->id.dataSource != row.id.dataSource) examineRows();
            rows.push_back(&row);
        }
    }
    examineRows();
}

}  // namespace henge
