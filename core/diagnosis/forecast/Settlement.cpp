#include "core/diagnosis/forecast/Settlement.h"

#include <unordered_map>

namespace henge {

namespace {

using Reason = Unplaced::Reason;
using Holders = absl::InlinedVector<uint16_t, 8>;

struct Tier {
    Name name;
    /// Its servers are those from `begin` up to `end`.
    uint16_t begin = 0;
    uint16_t end = 0;
    /// Those that take assignments, by their free bytes, the most first.
    std::set<std::pair<int64_t, uint16_t>, std::greater<>> byRoom;
    /// The rows that need room here.
    std::deque<size_t> waiting;
    TierWork work;

    bool has(uint16_t server) const { return begin <= server && server < end; }
    int64_t numServers() const { return end - begin; }
    int64_t countIn(const Holders& holders) const {
        return std::ranges::count_if(holders, [this](uint16_t server) { return has(server); });
    }
};

/// What one load or broadcast rule asks of this fleet.
struct Demand {
    /// In the order of the tiers.
    std::vector<int64_t> copies;
    std::map<Name, int32_t> ofMissingTiers;
    /// The Coordinator drops nothing while a segment has no more copies than this, wherever they are.
    int64_t numLoadable = 0;
    bool isBroadcast = false;
};

class Simulation {
public:
    Simulation(const std::vector<const SegmentRow*>& rows, const Rulings& rulings, const Fleet& fleet)
        : rows_(rows), rulings_(rulings), fleet_(fleet), holders_(rows.size()), demands_(rows.size()) {
        for (const auto& [name, servers] : fleet.tiers) {
            Tier& tier = tiers_.emplace_back(Tier{name, static_cast<uint16_t>(servers_.size())});
            for (Historical server : servers) {
                const auto index = static_cast<uint16_t>(servers_.size());
                server.queuedBytes = 0;
                if (server.takesAssignments()) tier.byRoom.emplace(server.freeBytes(), index);
                indexOf_[&server.name.str()] = index;
                servers_.push_back(server);
                tierOf_.push_back(tiers_.size() - 1);
            }
            tier.end = static_cast<uint16_t>(servers_.size());
        }
    }

    Settlement run() {
        Settlement result{.presence = std::vector(rows_.size(), Settlement::Presence::kAbsent)};
        for (size_t row = 0; row < rows_.size(); ++row) {
            start(row);
            if (!holders_[row].empty()) result.presence[row] = Settlement::Presence::kThroughout;
        }
        for (Tier& tier : tiers_) {
            std::ranges::stable_sort(tier.waiting, std::greater(),
                                     [&](size_t row) { return rows_[row]->id.interval.end; });
        }
        while (serveWaiting()) {
        }
        for (size_t row = 0; row < rows_.size(); ++row) finish(row, result);
        for (const Tier& tier : tiers_) result.work[tier.name] = tier.work;
        for (const Historical& server : servers_) result.endBytes[server.name] = server.servedBytes.value_or(0);
        return result;
    }

private:
    const Demand& demandOf(const Rule& rule) {
        const auto [entry, isNew] = demandByRule_.try_emplace(&rule);
        Demand& demand = entry->second;
        if (!isNew) return demand;
        demand.isBroadcast = rule.effect == Rule::Effect::kBroadcast;
        demand.ofMissingTiers = fleet_.wantedBy(rule);
        for (const Tier& tier : tiers_) {
            const auto wanted = demand.ofMissingTiers.extract(tier.name);
            demand.copies.push_back(wanted ? wanted.mapped() : 0);
            demand.numLoadable += std::min(demand.copies.back(), tier.numServers());
        }
        return demand;
    }

    void start(size_t row) {
        for (const Name name : rows_[row]->servers) {
            if (const auto found = indexOf_.find(&name.str()); found != indexOf_.end())
                holders_[row].push_back(found->second);
        }
        const Rule* rule = rulings_.of(row) ? rulings_.of(row)->rule : nullptr;
        if (rows_[row]->usage == Usage::kUnused || (rule && rule->effect == Rule::Effect::kDrop)) {
            while (!holders_[row].empty()) drop(row, holders_[row].back());
            return;
        }
        if (rule && rule->effect != Rule::Effect::kUnknown) demands_[row] = &demandOf(*rule);
        dropSurplus(row);
        for (Tier& tier : tiers_) {
            if (needsRoom(row, tier)) tier.waiting.push_back(row);
        }
    }

    /// Goes through all that waits once, and returns whether anything changed. Turning to another tier before giving
    /// up on a row lets two full tiers trade segments in one round.
    bool serveWaiting() {
        const int64_t numChangesBefore = numChanges_;
        std::vector<std::deque<size_t>> stuck(tiers_.size());
        while (std::ranges::any_of(tiers_, [](const Tier& tier) { return !tier.waiting.empty(); })) {
            const int64_t numChanges = numChanges_;
            for (Tier& tier : tiers_) {
                while (!tier.waiting.empty() && serve(tier.waiting.front(), tier)) tier.waiting.pop_front();
            }
            for (size_t index = 0; index < tiers_.size() && numChanges == numChanges_; ++index) {
                if (tiers_[index].waiting.empty()) continue;
                stuck[index].push_back(tiers_[index].waiting.front());
                tiers_[index].waiting.pop_front();
            }
        }
        for (size_t index = 0; index < tiers_.size(); ++index) tiers_[index].waiting.swap(stuck[index]);
        return numChanges_ != numChangesBefore;
    }

    int64_t numMissing(size_t row, const Tier& tier) const {
        return demands_[row] ? demands_[row]->copies[&tier - tiers_.data()] - tier.countIn(holders_[row]) : 0;
    }

    /// The servers that would take a copy if they had room.
    int64_t numCandidates(size_t row, const Tier& tier) const {
        return std::ssize(tier.byRoom) - std::ranges::count_if(holders_[row], [&](uint16_t server) {
                   return tier.has(server) && servers_[server].takesAssignments();
               });
    }

    std::optional<uint16_t> movableCopy(size_t row, const Tier& tier) const {
        for (const uint16_t server : holders_[row]) {
            if (tier.has(server) && servers_[server].isDecommissioning && !rulings_.isPinned(rows_[row]->id.dataSource))
                return server;
        }
        return std::nullopt;
    }

    bool needsRoom(size_t row, const Tier& tier) const {
        if (numMissing(row, tier) <= 0 && !movableCopy(row, tier)) return false;
        return numCandidates(row, tier) > 0;
    }

    /// Returns false if it still needs room.
    bool serve(size_t row, Tier& tier) {
        const int64_t numBytes = rows_[row]->numBytes;
        while (needsRoom(row, tier)) {
            const auto best = std::ranges::find_if(
                tier.byRoom, [&](const auto& entry) { return std::ranges::count(holders_[row], entry.second) == 0; });
            const uint16_t target = best->second;
            if (eligibilityOf(servers_[target], numBytes, 0) != Verdict::kEligible) return false;
            const bool isMove = numMissing(row, tier) <= 0;
            if (isMove) remove(row, *movableCopy(row, tier));
            holders_[row].push_back(target);
            fill(target, numBytes);
            (isMove ? tier.work.moves : tier.work.loads).add(1, numBytes);
            dropSurplus(row);
        }
        return true;
    }

    void dropSurplus(size_t row) {
        const Demand* demand = demands_[row];
        if (!demand) return;
        Holders& holders = holders_[row];
        if (demand->isBroadcast) {
            for (size_t index = holders.size(); index-- > 0;) {
                if (servers_[holders[index]].isDecommissioning) drop(row, holders[index]);
            }
            return;
        }
        for (const Tier& tier : tiers_) {
            while (std::ssize(holders) > demand->numLoadable && numMissing(row, tier) < 0) {
                // From draining servers first, and then from the fullest.
                drop(row, std::ranges::min(holders, {}, [&](uint16_t index) {
                         const Historical& server = servers_[index];
                         return std::tuple(!tier.has(index), !server.isDecommissioning, server.freeBytes());
                     }));
            }
        }
    }

    void drop(size_t row, uint16_t server) {
        tiers_[tierOf_[server]].work.drops.add(1, rows_[row]->numBytes);
        remove(row, server);
    }

    void remove(size_t row, uint16_t server) {
        holders_[row].erase(std::ranges::find(holders_[row], server));
        fill(server, -rows_[row]->numBytes);
    }

    void fill(uint16_t index, int64_t numBytes) {
        ++numChanges_;
        Historical& server = servers_[index];
        auto& byRoom = tiers_[tierOf_[index]].byRoom;
        auto entry = byRoom.extract({server.freeBytes(), index});
        server.servedBytes = server.servedBytes.value_or(0) + numBytes;
        if (!entry) return;
        entry.value().first = server.freeBytes();
        byRoom.insert(std::move(entry));
    }

    void finish(size_t row, Settlement& result) {
        const SegmentRow& segment = *rows_[row];
        Settlement::Presence& presence = result.presence[row];
        if (!holders_[row].empty()) presence = std::max(presence, Settlement::Presence::kAbsentUntilLoaded);

        const auto note = [&](Name tier, Reason reason, int64_t count) {
            if (count > 0) result.shortfalls[{segment.id.dataSource, tier, reason}].add(count, segment.numBytes);
        };
        for (const uint16_t server : holders_[row]) {
            if (servers_[server].isDecommissioning) note(servers_[server].tier, Reason::kNotDraining, 1);
        }
        if (!demands_[row]) return;
        for (const auto& [tier, count] : demands_[row]->ofMissingTiers) note(tier, Reason::kTierHasNoServers, count);
        for (const Tier& tier : tiers_) {
            const int64_t missing = numMissing(row, tier);
            if (missing <= 0) continue;
            const int64_t withoutRoom = std::min(missing, numCandidates(row, tier));
            const int64_t withoutServer =
                std::max<int64_t>(missing + tier.countIn(holders_[row]) - tier.numServers(), 0);
            note(tier.name, Reason::kNoRoom, withoutRoom);
            note(tier.name, Reason::kTooFewServers, withoutServer);
            note(tier.name, Reason::kServersDecommissioning, missing - withoutRoom - withoutServer);
        }
    }

    const std::vector<const SegmentRow*>& rows_;
    const Rulings& rulings_;
    const Fleet& fleet_;
    std::vector<Tier> tiers_;
    std::vector<Historical> servers_;
    std::vector<size_t> tierOf_;
    /// Names are interned, so their addresses tell them apart.
    std::unordered_map<const std::string*, uint16_t> indexOf_;
    std::unordered_map<const Rule*, Demand> demandByRule_;
    /// For each row. One with no demand keeps the copies that it has.
    std::vector<Holders> holders_;
    std::vector<const Demand*> demands_;
    int64_t numChanges_ = 0;
};

}  // namespace

Settlement settle(const std::vector<const SegmentRow*>& rows, const Rulings& rulings, const Fleet& fleet) {
    return Simulation(rows, rulings, fleet).run();
}

}  // namespace henge
