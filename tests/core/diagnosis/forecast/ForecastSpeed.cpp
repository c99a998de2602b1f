// Times forecasts for a million segments, with two copies each, on 200 servers.

#include "tests/core/diagnosis/forecast/Stage.h"

int main() {
    using namespace henge;
    constexpr int kNumSegments = 1'000'000;
    constexpr int kTierSize = 100;
    Stage stage;
    const auto nameOf = [](const char* tier, int number) { return fmt::format("{}{}", tier, number % kTierSize); };
    for (int number = 0; number < kTierSize; ++number) {
        // Half of the segments fill a tier to 99%.
        for (const char* tier : {"hot", "cold"}) stage.addServer(nameOf(tier, number), tier, 1'010'000);
    }
    for (int number = 0; number < kNumSegments; ++number) {
        const char* tier = number < kNumSegments / 2 ? "hot" : "cold";
        const Millis end = Stage::kNow - number / 20 * kHour;
        stage.addSegment(fmt::format("source{}", number % 20), {end - kHour, end},
                         {nameOf(tier, number), nameOf(tier, number + 1)});
    }
    const auto split = [](const char* recent, const char* old) {
        return fmt::format(R"([{{"type": "loadByPeriod", "period": "PT25000H", "tieredReplicants": {{"{}": 2}}}},)"
                           R"({{"type": "loadForever", "tieredReplicants": {{"{}": 2}}}}])",
                           recent, old);
    };
    stage.setRules("_default", split("hot", "cold"));
    stage.publish();

    const std::vector<std::pair<const char*, Scenario>> scenarios{
        {"No change", {}},
        {"One datasource dropped", withRules(R"([{"type": "dropForever"}])", "source3")},
        {"Two servers lost, one drained", {.lost = {Name("hot1"), Name("hot2")}, .drained = {Name("cold1")}}},
        {"A year later", {.date = Stage::kNow + 365 * kDay}},
        {"Everything dropped", withRules(R"([{"type": "dropForever"}])", "_default")},
        {"Two full tiers trade all", withRules(split("cold", "hot"), "_default")}};
    for (const auto& [name, scenario] : scenarios) {
        const Stopwatch stopwatch;
        const Forecast result = orThrow(stage.foretell(scenario));
        fmt::print("{:32}{:6.0f} ms  {}\n", name, stopwatch.elapsedMillis(), result.summary());
    }
}
