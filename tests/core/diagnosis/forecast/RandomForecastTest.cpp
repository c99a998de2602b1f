#include <gtest/gtest.h>
#include <random>

#include "core/diagnosis/RuleChain.h"
#include "tests/core/diagnosis/forecast/Stage.h"

namespace henge {

namespace {

/// Random servers, placements and changes, from one seed.
class RandomCluster : public Stage {
public:
    RandomCluster(unsigned seed, bool isRoomy) : random_(seed) {
        for (const char* tier : {"hot", "warm", "cold"}) {
            for (int count = 1 + below(3); count > 0; --count) {
                servers_.push_back(fmt::format("{}{}", tier, count));
                addServer(servers_.back(), tier, isRoomy ? 1'000'000 : 100 * below(20));
                if (below(6) == 0) scenario.lost.emplace_back(servers_.back());
                if (below(6) == 0 && !isRoomy) scenario.drained.emplace_back(servers_.back());
            }
        }
        for (int day = 60; day < 100; day += 1 + below(3)) {
            std::vector<std::string> holders;
            std::ranges::sample(servers_, std::back_inserter(holders), below(4), random_);
            addDay(day, holders).numBytes = 1 + below(200);
        }
        for (int count = below(4); count > 0; --count) scenario.rules[Name("shop")].push_back(randomRule());
    }

    Scenario scenario;

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }

    Rule randomRule() {
        constexpr std::array kTypes{"loadByPeriod", "loadByPeriod", "loadForever", "dropBeforeByPeriod",
                                    "broadcastByPeriod"};
        Json copies = Json::Object();
        for (const char* tier : {"hot", "warm", "cold", "none"}) {
            if (below(2) == 0) copies.set(tier, below(4));
        }
        return Rule::fromJson(Json::Object{
            {"type", kTypes[below(5)]}, {"period", fmt::format("P{}D", below(40))}, {"tieredReplicants", copies}});
    }

    std::mt19937 random_;
    std::vector<std::string> servers_;
};

TEST(RandomForecast, WithRoomEachTierEndsWithWhatItsRulesAskAndItCanHold) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        RandomCluster cluster(seed, true);
        const Forecast result = orThrow(cluster.foretell(cluster.scenario));
        std::map<Name, Holding> expected;
        std::set<SegmentId> expectedLosses;
        cluster.judge([&](Inquiry& inquiry) {
            const Fleet fleet = cluster.scenario.appliedTo(Fleet::of(inquiry));
            const RuleBook book = cluster.scenario.appliedTo(*inquiry.rules());
            const RuleChain chain(book, Name("shop"), Stage::kNow);
            for (size_t index = 0; index < cluster.snapshot().segments.size(); ++index) {
                const SegmentRow& row = cluster.snapshot().segments[index];
                int64_t numCopies = 0;
                for (const auto& [tier, wanted] : fleet.wantedBy(*chain.match(row.id.interval)->rule)) {
                    const int64_t count = std::min<int64_t>(wanted, std::ssize(fleet.tier(tier)));
                    expected[tier].add(count, row.numBytes);
                    numCopies += count;
                }
                const bool survives = std::ranges::any_of(row.servers, [&](Name server) { return fleet.find(server); });
                if (!row.servers.empty() && (numCopies == 0 || !survives)) expectedLosses.insert(row.id);
            }
        });
        for (const TierOutlook& tier : result.tiers) ASSERT_EQ(tier.work.end, expected[tier.tier]) << "seed " << seed;
        std::set<SegmentId> losses;
        for (const SegmentFate& loss : result.losses) losses.insert(loss.segments.begin(), loss.segments.end());
        ASSERT_EQ(losses, expectedLosses) << "seed " << seed;
    }
}

TEST(RandomForecast, WithoutRoomNoServerIsOverfilledAndNoSurvivorIsDropped) {
    int numWithoutRoom = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        RandomCluster cluster(seed, false);
        const Forecast result = orThrow(cluster.foretell(cluster.scenario));
        std::map<Name, int64_t> endBytes;
        for (const ServerOutlook& server : result.servers) {
            ASSERT_LE(server.endBytes,
                      server.isDraining ? server.nowBytes : std::max(server.nowBytes, server.maxBytes));
            endBytes[server.tier] += server.endBytes;
        }
        for (const TierOutlook& tier : result.tiers) ASSERT_EQ(tier.work.end.numBytes, endBytes[tier.tier]);
        numWithoutRoom += std::ranges::count(result.shortfalls, Unplaced::Reason::kNoRoom, &Unplaced::reason) > 0;

        const Forecast unchanged = orThrow(cluster.foretell({}));
        ASSERT_TRUE(unchanged.fits());
        ASSERT_TRUE(unchanged.losses.empty());
        for (const TierOutlook& tier : unchanged.tiers) ASSERT_EQ(tier.work.end, tier.workAnyway.end);
    }
    EXPECT_GT(numWithoutRoom, 100);
}

}  // namespace

}  // namespace henge
