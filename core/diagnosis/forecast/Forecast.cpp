#include "core/diagnosis/forecast/Forecast.h"

#include <array>
#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/Losses.h"

namespace henge {

namespace {

using Rows = std::vector<const SegmentRow*>;

void requireUsedSegments(const ClusterSnapshot& snapshot) {
    if (!snapshot.usedSegments.hasData()) {
        const std::string& problem = snapshot.usedSegments.problem;
        fail(ErrorCode::kUnavailable, "The used segments are unknown. {}",
             problem.empty() ? "They are being read." : problem);
    }
}

std::vector<std::string> gapsIn(const ClusterSnapshot& snapshot) {
    std::vector<std::string> gaps;
    std::vector<std::string> unread;
    for (const ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical && server.inventory.state != Freshness::State::kLive)
            unread.push_back(server.name.str());
    }
    if (!unread.empty()) gaps.push_back(fmt::format("What is served by {} is unknown or out of date.", listed(unread)));
    if (snapshot.serverList.state != Freshness::State::kLive)
        gaps.push_back("The list of servers is out of date. " + snapshot.serverList.problem);
    if (snapshot.usedSegments.state != Freshness::State::kLive)
        gaps.push_back("The used segments are out of date. " + snapshot.usedSegments.problem);
    return gaps;
}

bool isOpaque(const PlacedRule* placed) {
    return placed && (placed->rule->effect == Rule::Effect::kUnknown || placed->rule->isPartial);
}

/// Of the segments that the change may touch, those whose rule cannot be followed.
void noteOpaqueRules(const Rows& rows, const Scenario& scenario, const RuleBook& book, const Course& changed,
                     std::vector<std::string>& unknowns) {
    const bool touchesAll = scenario.changesServers() || scenario.date || scenario.rules.empty() ||
                            scenario.rules.contains(book.defaultsKey);
    std::map<std::pair<Name, size_t>, std::pair<const PlacedRule*, int64_t>> counts;
    for (size_t row = 0; row < rows.size(); ++row) {
        const PlacedRule* placed = changed.rulings.of(row);
        if (!isOpaque(placed) || !(touchesAll || scenario.rules.contains(rows[row]->id.dataSource))) continue;
        auto& [rule, count] = counts[{placed->isDefault ? book.defaultsKey : rows[row]->id.dataSource, placed->number}];
        rule = placed;
        ++count;
    }
    for (const auto& [key, entry] : counts) {
        unknowns.push_back(fmt::format("The fate of {} is unknown: Henge cannot tell what {} of \"{}\" does.",
                                       countOf(entry.second, "segment"), entry.first->title(), key.first.str()));
    }
}

std::string sentenceFor(const Unplaced& shortfall, const Course& course, const Fleet& present) {
    const std::string& tier = shortfall.tier.str();
    const std::span<const Historical> servers = course.fleet.tier(shortfall.tier);
    using enum Unplaced::Reason;
    switch (shortfall.reason) {
        case kTierHasNoServers: return describeEmptyTier(shortfall.tier, present);
        case kTooFewServers:
            return fmt::format("The tier \"{}\" has {}, and a server holds one copy at most.", tier,
                               countOf(std::ssize(servers), "server"));
        case kServersDecommissioning:
            return fmt::format("The servers of \"{}\" that could take them are draining.", tier);
        case kNoRoom: return fmt::format("No server of \"{}\" that lacks them has room.", tier);
        case kNotDraining: break;
    }
    if (course.rulings.isPinned(shortfall.dataSource))
        return "They stay on a draining server: Druid moves nothing of a datasource that has a broadcast rule.";
    if (std::ranges::none_of(servers, &Historical::takesAssignments))
        return fmt::format("They stay on a draining server, since \"{}\" has no other.", tier);
    return fmt::format("They stay on a draining server: the others of \"{}\" have them already, or lack room.", tier);
}

std::vector<Unplaced> shortfallsOf(const Course& changed, const Course& unchanged) {
    std::vector<Unplaced> shortfalls;
    for (const auto& [key, copies] : changed.end.shortfalls) {
        const auto& [dataSource, tier, reason] = key;
        Unplaced& shortfall = shortfalls.emplace_back(Unplaced{dataSource, tier, reason, copies});
        if (const auto anyway = unchanged.end.shortfalls.find(key); anyway != unchanged.end.shortfalls.end())
            shortfall.numAnyway = std::min(anyway->second.numSegments, copies.numSegments);
        shortfall.why = sentenceFor(shortfall, changed, unchanged.fleet);
    }
    std::ranges::stable_sort(shortfalls, {},
                             [](const Unplaced& each) { return std::pair(each.isAlreadySo(), -each.copies.numBytes); });
    return shortfalls;
}

void addTo(Holding& sum, const Holding& part, int sign = 1) {
    sum.numSegments += sign * part.numSegments;
    sum.numBytes += sign * part.numBytes;
}

TierWork workOf(const Course& course, const TierOutlook& tier, const Holding& lost) {
    TierWork work = course.end.work.contains(tier.tier) ? course.end.work.at(tier.tier) : TierWork();
    work.end = tier.now;
    addTo(work.end, lost, -1);
    addTo(work.end, work.loads);
    addTo(work.end, work.drops, -1);
    return work;
}

void addOutlooks(const ClusterSnapshot& snapshot, const Course& changed, const Course& unchanged, Forecast& result) {
    std::map<Name, TierOutlook> tiers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        addTo(tiers[server.tier].now, server.served);
        if (!changed.end.endBytes.contains(server.name)) addTo(tiers[server.tier].lost, server.served);
    }
    for (const auto& [name, servers] : changed.fleet.tiers) {
        TierOutlook& tier = tiers[name];
        for (const Historical& server : servers) {
            result.servers.push_back({server.name, name, server.maxBytes, server.servedBytes.value_or(0),
                                      changed.end.endBytes.at(server.name), server.isDecommissioning});
            if (!server.takesAssignments()) continue;
            ++tier.numServers;
            tier.maxBytes += server.maxBytes;
        }
    }
    for (auto& [name, tier] : tiers) {
        tier.tier = name;
        tier.work = workOf(changed, tier, tier.lost);
        tier.workAnyway = workOf(unchanged, tier, {});
        result.tiers.push_back(tier);
    }
}

void warnOfSettings(Inquiry& inquiry, Forecast& result) {
    const DynamicConfig* config = inquiry.config();
    if (config && config->isPaused)
        result.warnings.push_back(
            {.text = "Coordination is paused, so the Coordinator does none of this until it resumes."});
    if (std::ranges::none_of(result.tiers, [](const TierOutlook& tier) { return tier.work.moves.numSegments > 0; }))
        return;
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    if (config && !config->hasSmartLoading && config->maxMoves == 0)
        result.warnings.push_back({.text = "No copy moves off a draining server while maxSegmentsToMove is 0."});
    if (settings && settings->textOr("druid.coordinator.balancer.strategy", "") == "random")
        result.warnings.push_back(
            {.text = "No copy moves off a draining server under the balancer strategy \"random\"."});
}

std::string describe(const Holding& segments) {
    return fmt::format("{} ({})", countOf(segments.numSegments, "segment"), formatBytes(segments.numBytes));
}

}  // namespace

Result<Forecast> forecast(Inquiry& inquiry, const Scenario& scenario) {
    const Result<RuleBook> book = rulesOf(inquiry);
    const Fleet fleet = Fleet::of(inquiry);
    const std::vector<BrokerFilter> brokers = BrokerFilter::ofAll(inquiry);
    if (!inquiry.isComplete()) return failed(ErrorCode::kUnavailable, "The evidence is still being read.");
    if (!book) return tl::make_unexpected(book.error());
    return attempt([&] {
        const ClusterSnapshot& snapshot = inquiry.snapshot();
        requireUsedSegments(snapshot);
        const Millis now = inquiry.coordinatorNow();
        Forecast result{.date = std::max(scenario.date.value_or(now), now), .unknowns = gapsIn(snapshot)};
        const RuleBook changedBook = scenario.appliedTo(*book);
        const Fleet changedFleet = scenario.appliedTo(fleet);

        Rows rows;
        rows.reserve(snapshot.segments.size());
        for (const auto& chunk : snapshot.segments.chunks()) {
            for (const SegmentRow& row : *chunk) rows.push_back(&row);
        }
        const Course unchanged(rows, *book, fleet, now, now);
        std::optional<Course> other;
        const bool hasChange = !scenario.rules.empty() || scenario.changesServers() || scenario.date;
        const Course& changed =
            hasChange ? other.emplace(rows, changedBook, changedFleet, now, result.date) : unchanged;
        result.losses = findLosses(rows, changed, unchanged, brokers);
        result.markedUnused = findMarkedUnused(rows, changed, unchanged);
        result.shortfalls = shortfallsOf(changed, unchanged);
        addOutlooks(snapshot, changed, unchanged, result);

        // A lost server is no fault of a rule.
        const Fleet grownFleet = Scenario{.added = scenario.added}.appliedTo(fleet);
        for (const auto& [dataSource, rules] : scenario.rules) {
            const auto problem = dataSource == book->defaultsKey ? std::nullopt : describeIfEmpty(dataSource, snapshot);
            if (problem) result.warnings.push_back({.text = *problem});
            std::ranges::move(reviewRules(*book, changedBook, dataSource, grownFleet, now),
                              std::back_inserter(result.warnings));
        }
        warnOfSettings(inquiry, result);
        noteOpaqueRules(rows, scenario, changedBook, changed, result.unknowns);
        std::ranges::copy(inquiry.unknowns(), std::back_inserter(result.unknowns));
        return result;
    });
}

Result<RuleBook> rulesOf(Inquiry& inquiry) {
    if (const RuleBook* book = inquiry.rules()) return *book;
    if (inquiry.snapshot().isStandalone) return failed(ErrorCode::kUnavailable, "The embedded node has no rules.");
    if (inquiry.coordinator().isEmpty())
        return failed(ErrorCode::kUnavailable, "No Coordinator leads, so the rules are unknown.");
    const Answer* answer = inquiry.find({Question::Topic::kRules, inquiry.coordinator()});
    if (answer && answer->isRead()) return failed(ErrorCode::kUnavailable, "{}", inquiry.unknowns().back());
    return failed(ErrorCode::kUnavailable, "Cannot read the rules. {}", answer ? answer->problem : "");
}

std::string TierOutlook::describeWorkAnyway() const {
    std::vector<std::string> parts;
    for (const auto& [verb, copies] :
         {std::pair("loads", workAnyway.loads), {"drops", workAnyway.drops}, {"moves", workAnyway.moves}}) {
        if (copies.numSegments > 0) parts.push_back(fmt::format("{} {}", verb, countOf(copies.numSegments, "copy")));
    }
    return parts.empty() ? "" : fmt::format("Even with no change, \"{}\" {}.", tier.str(), listed(parts));
}

std::string SegmentFate::describeIntervals() const {
    std::vector<std::string> ranges;
    ranges.reserve(intervals.size());
    // Only the first few are shown.
    for (const Interval& each : intervals) ranges.push_back(ranges.size() < 4 ? formatRange(each) : "");
    return listed(ranges);
}

void Forecast::keepOnly(Name dataSource) {
    const auto isOther = [&](const auto& each) { return each.dataSource != dataSource; };
    std::erase_if(losses, isOther);
    std::erase_if(markedUnused, isOther);
    std::erase_if(shortfalls, isOther);
}

bool Forecast::fits() const { return std::ranges::all_of(shortfalls, &Unplaced::isAlreadySo); }

std::string Forecast::summary() const {
    Holding lasting;
    Holding passing;
    for (const SegmentFate& loss : losses) addTo(loss.isTemporary() ? passing : lasting, loss.total);
    std::string text = unknowns.empty() ? "No data loses its last copy" : "No data is known to lose its last copy";
    if (lasting.numSegments > 0) {
        text = "Queries lose " + describe(lasting);
        if (passing.numSegments > 0)
            text += fmt::format(", and {} more until reloaded", formatCount(passing.numSegments));
    } else if (passing.numSegments > 0) {
        text = fmt::format("Queries lose {} until reloaded", describe(passing));
    }
    if (!losses.empty() && losses.front().isAlreadySo) text += ", even with no change";

    int64_t numShort = 0;
    for (const Unplaced& shortfall : shortfalls) numShort += shortfall.copies.numSegments - shortfall.numAnyway;
    if (numShort > 0) return fmt::format("{}. {} cannot be placed.", text, countOf(numShort, "copy"));
    if (!losses.empty() || !unknowns.empty()) return text + ".";
    return text + (shortfalls.empty() ? ", and everything fits." : ". Some copies stay short, as they already are.");
}

Holding totalOf(const std::vector<SegmentFate>& groups) {
    Holding total;
    for (const SegmentFate& group : groups) addTo(total, group.total);
    return total;
}

std::string_view slugOf(Unplaced::Reason reason) {
    constexpr std::array<std::string_view, 5> kSlugs{"tier-has-no-servers", "too-few-servers",
                                                     "servers-decommissioning", "no-room", "not-draining"};
    return kSlugs[static_cast<size_t>(reason)];
}

std::string_view slugOf(SegmentFate::Reason reason) {
    constexpr std::array<std::string_view, 9> kSlugs{
        "dropped-by-rule",        "zero-replicas",     "tier-has-no-servers",
        "broker-ignores-tier",    "nowhere-to-reload", "no-matching-rule",
        "core-partition-missing", "until-reloaded",    "hidden-until-reloaded"};
    return kSlugs[static_cast<size_t>(reason)];
}

}  // namespace henge
