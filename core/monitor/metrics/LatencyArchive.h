#pragma once

#include <array>
#include <map>
#include "core/monitor/metrics/LatencyReport.h"
#include "core/monitor/metrics/TimeTally.h"

namespace henge {

enum class LatencyGrouping : uint8_t { kServer, kDataSource };

/// One feed's counts over time, for each server and for each datasource, within a budget of memory. It starts exact
/// and by the second. Once the budget is reached it rounds the times, and merges older steps into longer ones.
class LatencyArchive {
public:
    explicit LatencyArchive(size_t maxBytes) : maxBytes_(maxBytes) { mergedBefore_.fill(kEternity.start); }

    void addTimes(Millis time, Vantage vantage, std::string_view server, std::string_view dataSource, TimeBin bin,
                  bool hasFailed);
    void addLookups(Millis time, LatencyGrouping grouping, std::string_view name, int64_t numHits, int64_t numMisses);

    // An unset vantage stands for the cache lookups.

    /// Of queries, or of steps with lookups.
    int64_t countIn(Interval times, std::optional<Vantage> vantage) const;
    /// Empty if nothing was counted then.
    Interval spanIn(Interval times) const;
    /// The shortest step that covers `span` in a chart's worth of points, and that the counts there are fine enough
    /// for.
    Millis stepFor(const Interval& span) const;

    std::vector<LatencyLine> lines(LatencyGrouping grouping, std::optional<Vantage> vantage, const Interval& times,
                                   Millis step) const;
    LatencyLine total(std::optional<Vantage> vantage, const Interval& times, Millis step) const;

    bool isRounded() const { return isRounded_; }
    size_t numBytes() const { return numBytes_; }

private:
    /// Each divides the next.
    static constexpr std::array kSteps{kSecond,      5 * kSecond, 15 * kSecond, kMinute, 5 * kMinute,
                                       15 * kMinute, kHour,       6 * kHour,    kDay,    30 * kDay};

    struct Counts {
        TimeTally times;
        int64_t numFailed = 0;
        int64_t numHits = 0;
        int64_t numMisses = 0;

        void append(const Counts& other);
        LatencyFigures settledFigures();
    };
    /// By the start of the step.
    using Track = std::map<Millis, Counts>;
    using Shelf = std::map<std::string, Track, std::less<>>;
    static constexpr size_t kBytesPerStep = sizeof(Track::value_type) + 64;

    static size_t shelfOf(LatencyGrouping grouping, std::optional<Vantage> vantage);
    static void gather(const Track& track, const Interval& times, Millis step, Track& into);
    static LatencyLine lineOf(const std::string& name, std::optional<Vantage> vantage, Track track);

    /// An index of `kSteps`, or its size for a time that is forgotten.
    size_t levelAt(Millis time) const;
    /// Null for a time that is forgotten.
    Counts* countsAt(size_t shelf, std::string_view name, Millis time);
    void keepToBudget();
    void coarsenHeaviestLevel();
    void rebuild();

    size_t maxBytes_;
    size_t numBytes_ = 0;
    bool isRounded_ = false;
    /// For each step, the time before which only longer steps are kept. They fall from the first to the last.
    std::array<Millis, kSteps.size()> mergedBefore_;
    std::array<Shelf, 2 * (kNumVantages + 1)> shelves_;
};

}  // namespace henge
