#include "core/demo/ShopTraffic.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "core/base/Numbers.h"

namespace henge {

namespace {

using Random = std::mt19937_64;

struct Choice {
    std::optional<std::string> value;
    double weight;
};

/// A string column that draws its values by weight.
class Drawn {
public:
    explicit Drawn(const std::vector<Choice>& choices) {
        std::vector<double> weights;
        for (const auto& [value, weight] : choices) {
            values.dictionary.push_back(value);
            weights.push_back(weight);
        }
        distribution_ = {weights.begin(), weights.end()};
    }

    /// Appends a row, and gives the position of its choice.
    uint32_t draw(Random& random) { return values.ids.emplace_back(distribution_(random)); }
    void replaceLast(uint32_t choice) { values.ids.back() = choice; }

    StringValues values;

private:
    std::discrete_distribution<uint32_t> distribution_;
};

Drawn countries() {
    return Drawn({{"United States", 30},
                  {"Germany", 12},
                  {"United Kingdom", 10},
                  {"India", 9},
                  {"Brazil", 7},
                  {"France", 6.5},
                  {"Japan", 5.5},
                  {"Canada", 4},
                  {"Spain", 3},
                  {"Australia", 2.6},
                  {"Mexico", 2.2},
                  {"Netherlands", 2},
                  {"Sweden", 1.4},
                  {"Türkiye", 1.2},
                  {"South Korea", 1.1},
                  {"Nigeria", 0.8},
                  {"Côte d'Ivoire", 0.2},
                  {std::nullopt, 1}});
}

Drawn pages() {
    std::vector<Choice> choices{{"/checkout", 0.5}, {"/cart", 0.9}, {"/search", 1.8}, {"/", 3}, {"/account", 0.4}};
    for (int rank = 1; rank <= 2000; ++rank)
        choices.push_back({fmt::format("/product/{}", 1000 + rank * 7919 % 9000), 1.0 / (rank + 2)});
    return Drawn(choices);
}

double uniform(Random& random) { return std::uniform_real_distribution()(random); }

double logNormal(Random& random, double median, double spread) {
    return std::lognormal_distribution(std::log(median), spread)(random);
}

/// Quiet before dawn, busy in the evening, lighter at the weekend, and never the same twice.
SegmentContents dayOfTimes(Millis day, int numRowsOnWeekday, Random& random) {
    const bool isWeekend = floorMod(day / kDay + 3, 7) >= 5;
    const double numRows = numRowsOnWeekday * (isWeekend ? 0.72 : 1) * (0.92 + 0.16 * uniform(random));
    SegmentContents contents{{day, day + kDay}};
    do {
        const double share = uniform(random);
        const double turn = 2 * std::numbers::pi * share;
        if (1.7 * uniform(random) > 1 - 0.55 * std::cos(turn - 1) + 0.12 * std::sin(2 * turn - 2)) continue;
        contents.times.push_back(day + static_cast<Millis>(share * kDay));
    } while (contents.times.empty() || static_cast<double>(contents.times.size()) < numRows);
    std::ranges::sort(contents.times);
    return contents;
}

}  // namespace

SegmentContents webRequestsOn(Millis day, int numRowsOnWeekday, uint64_t seed) {
    enum Page : uint32_t { kCheckout, kCart, kSearch };
    enum Status : uint32_t { kOk, kNotModified, kRedirect, kNotFound, kError, kUnavailable };
    constexpr uint32_t kPost = 1;

    Random random(seed * 1'000'003 + day / kDay);
    SegmentContents contents = dayOfTimes(day, numRowsOnWeekday, random);
    Drawn country = countries();
    Drawn page = pages();
    Drawn device({{"mobile", 58}, {"desktop", 35}, {"tablet", 7}});
    Drawn browser(
        {{"Chrome", 61}, {"Safari", 23}, {"Edge", 6}, {"Firefox", 5}, {"Samsung Internet", 3}, {std::nullopt, 2}});
    Drawn method({{"GET", 98}, {"POST", 2}});
    Drawn status({{"200", 84}, {"304", 9}, {"302", 4}, {"404", 2.4}, {"500", 0.4}, {"503", 0.2}});
    StringValues features{{"dark-mode", "new-search", "one-click", "wish-list"}};
    NumberValues<int64_t> bytes;
    NumberValues<int64_t> latency;

    // Every fifth day has an outage to find.
    const Millis outageStart = day + static_cast<Millis>((9 + 10 * uniform(random)) * kHour);
    const Interval outage{outageStart, outageStart + (floorMod(day / kDay, 5) == 0 ? 40 * kMinute : 0)};
    for (const Millis time : contents.times) {
        const bool isInOutage = outage.contains({time, time + 1});
        country.draw(random);
        browser.draw(random);
        method.draw(random);
        const double deviceDelay = device.draw(random) == 0 ? 1.35 : 1;
        const uint32_t pageId = page.draw(random);
        if (pageId <= kCart && uniform(random) < 0.6) method.replaceLast(kPost);
        status.draw(random);
        if (isInOutage && uniform(random) < 0.3) status.replaceLast(kUnavailable);
        const uint32_t statusId = status.values.ids.back();
        bytes.emplace_back(
            statusId == kNotModified ? 0 : std::llround(logNormal(random, statusId == kOk ? 42'000 : 700, 0.8)));
        const double median =
            (pageId == kCheckout || pageId == kSearch ? 210 : 55) * deviceDelay * (isInOutage ? 7 : 1);
        latency.push_back(statusId == kUnavailable ? std::nullopt
                                                   : std::optional(std::llround(logNormal(random, median, 0.6))));
        for (uint32_t feature = 0; feature < features.dictionary.size(); ++feature) {
            if (uniform(random) < 0.4 / (feature + 1)) features.ids.push_back(feature);
        }
        features.rowEnds.push_back(features.ids.size());
    }
    contents.columns = {{"country", country.values}, {"device", device.values}, {"browser", browser.values},
                        {"page", page.values},       {"method", method.values}, {"status", status.values},
                        {"features", features},      {"bytes", bytes},          {"latency_ms", latency}};
    return contents;
}

SegmentContents ordersOn(Millis day, int numRowsOnWeekday, uint64_t seed) {
    constexpr std::array kMedianPrices{34.0, 120.0, 41.0, 14.0, 27.0, 22.0, 48.0};
    constexpr std::array kDiscounts{0.0F, 0.1F, 0.25F, 0.05F};

    Random random(seed * 2'000'003 + day / kDay);
    SegmentContents contents = dayOfTimes(day, numRowsOnWeekday, random);
    Drawn country = countries();
    Drawn channel({{"search", 36}, {"direct", 29}, {"email", 16}, {"social", 13}, {"partner", 6}});
    Drawn category({{"Clothing", 26},
                    {"Electronics", 19},
                    {"Home", 18},
                    {"Books", 13},
                    {"Toys", 9},
                    {"Beauty", 9},
                    {"Sports", 6}});
    Drawn payment({{"card", 62}, {"wallet", 24}, {"bank transfer", 9}, {"gift card", 5}});
    Drawn coupon({{std::nullopt, 78}, {"WELCOME10", 11}, {"SEASON25", 4}, {"LOYAL5", 7}});
    NumberValues<int64_t> items;
    NumberValues<double> amount;
    NumberValues<float> discount;
    for (size_t row = 0; row < contents.times.size(); ++row) {
        country.draw(random);
        channel.draw(random);
        payment.draw(random);
        const int numItems = 1 + std::geometric_distribution(0.55)(random);
        items.emplace_back(numItems);
        amount.emplace_back(std::round(100 * numItems * logNormal(random, kMedianPrices[category.draw(random)], 0.5)) /
                            100);
        discount.emplace_back(kDiscounts[coupon.draw(random)]);
    }
    contents.columns = {{"country", country.values}, {"channel", channel.values}, {"category", category.values},
                        {"payment", payment.values}, {"coupon", coupon.values},   {"items", items},
                        {"amount", amount},          {"discount", discount}};
    return contents;
}

}  // namespace henge
