#include "core/monitor/metrics/LatencyArchive.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr Millis kMaxPoints = 200;
/// Of servers or datasources. A query can name any datasource, so there must be a limit.
constexpr size_t kMaxNames = 2000;
constexpr size_t kMaxNameBytes = 255;
constexpr std::string_view kOtherNames = "(others)";

Millis startOfStep(Millis time, Millis step) { return time - floorMod(time, step); }

}  // namespace

void LatencyArchive::Counts::append(const Counts& other) {
    times.append(other.times);
    numFailed += other.numFailed;
    numHits += other.numHits;
    numMisses += other.numMisses;
}

LatencyFigures LatencyArchive::Counts::settledFigures() {
    times.settle();
    return {.numQueries = times.count(),
            .numFailed = numFailed,
            .p50 = times.percentile(50),
            .p95 = times.percentile(95),
            .p99 = times.percentile(99),
            .numHits = std::max<int64_t>(numHits, 0),
            .numMisses = numMisses};
}

size_t LatencyArchive::shelfOf(LatencyGrouping grouping, std::optional<Vantage> vantage) {
    return 2 * (vantage ? static_cast<size_t>(*vantage) : kNumVantages) + static_cast<size_t>(grouping);
}

size_t LatencyArchive::levelAt(Millis time) const {
    return std::ranges::find_if(mergedBefore_, [&](Millis limit) { return time >= limit; }) - mergedBefore_.begin();
}

LatencyArchive::Counts* LatencyArchive::countsAt(size_t shelf, std::string_view name, Millis time) {
    const size_t level = levelAt(time);
    if (level == kSteps.size()) return nullptr;
    Shelf& tracks = shelves_[shelf];
    name = prefixOfBytes(name, kMaxNameBytes);
    auto named = tracks.find(name);
    if (named == tracks.end())
        named = tracks.try_emplace(std::string(tracks.size() < kMaxNames ? name : kOtherNames)).first;
    Track& track = named->second;
    const Millis start = startOfStep(time, kSteps[level]);
    if (!track.empty() && track.rbegin()->first == start) return &track.rbegin()->second;
    const auto [place, isNew] = track.try_emplace(start);
    if (isNew) numBytes_ += kBytesPerStep;
    return &place->second;
}

void LatencyArchive::addTimes(Millis time, Vantage vantage, std::string_view server, std::string_view dataSource,
                              TimeBin bin, bool hasFailed) {
    if (isRounded_ && bin.floor == bin.millis) bin.floor = bin.millis = roundedMillis(bin.millis);
    for (Counts* counts : {countsAt(shelfOf(LatencyGrouping::kServer, vantage), server, time),
                           countsAt(shelfOf(LatencyGrouping::kDataSource, vantage), dataSource, time)}) {
        if (!counts) return;
        numBytes_ -= counts->times.numBytes();
        counts->times.add(bin);
        numBytes_ += counts->times.numBytes();
        if (hasFailed) counts->numFailed += bin.count;
    }
    keepToBudget();
}

void LatencyArchive::addLookups(Millis time, LatencyGrouping grouping, std::string_view name, int64_t numHits,
                                int64_t numMisses) {
    Counts* counts = countsAt(shelfOf(grouping, std::nullopt), name, time);
    if (!counts) return;
    counts->numHits += numHits;
    counts->numMisses += numMisses;
    keepToBudget();
}

void LatencyArchive::keepToBudget() {
    if (numBytes_ <= maxBytes_) return;
    isRounded_ = true;
    // Well below the budget, so that the next rebuild is far off.
    while (numBytes_ > maxBytes_ / 3 * 2) {
        coarsenHeaviestLevel();
        rebuild();
    }
}

void LatencyArchive::coarsenHeaviestLevel() {
    std::array<std::vector<Millis>, kSteps.size()> starts;
    std::array<size_t, kSteps.size()> weights{};
    for (const Shelf& shelf : shelves_) {
        for (const auto& [name, track] : shelf) {
            for (const auto& [start, counts] : track) {
                const size_t level = levelAt(start);
                starts[level].push_back(start);
                weights[level] += kBytesPerStep + counts.times.numBytes();
            }
        }
    }
    const size_t level = std::ranges::max_element(weights) - weights.begin();
    const auto cut = starts[level].begin() + std::ssize(starts[level]) * 3 / 4;
    std::ranges::nth_element(starts[level], cut);
    const Millis longerStep = kSteps[std::min(level + 1, kSteps.size() - 1)];
    const Millis limit = startOfStep(*cut, longerStep) + longerStep;
    for (size_t finer = 0; finer <= level; ++finer) mergedBefore_[finer] = std::max(mergedBefore_[finer], limit);
}

void LatencyArchive::rebuild() {
    numBytes_ = 0;
    for (Shelf& shelf : shelves_) {
        for (auto& [name, track] : shelf) {
            Track merged;
            while (!track.empty()) {
                auto step = track.extract(track.begin());
                const size_t level = levelAt(step.key());
                if (level == kSteps.size()) continue;
                step.key() = startOfStep(step.key(), kSteps[level]);
                if (merged.empty() || merged.rbegin()->first != step.key()) {
                    merged.insert(merged.end(), std::move(step));
                } else {
                    merged.rbegin()->second.append(step.mapped());
                }
            }
            for (auto& [start, counts] : merged) {
                counts.times.round();
                numBytes_ += kBytesPerStep + counts.times.numBytes();
            }
            track = std::move(merged);
        }
        std::erase_if(shelf, [](const auto& entry) { return entry.second.empty(); });
    }
}

int64_t LatencyArchive::countIn(Interval times, std::optional<Vantage> vantage) const {
    if (const size_t level = levelAt(times.start); level < kSteps.size())
        times.start = startOfStep(times.start, kSteps[level]);
    int64_t count = 0;
    for (const auto& [name, track] : shelves_[shelfOf(LatencyGrouping::kServer, vantage)]) {
        for (auto step = track.lower_bound(times.start); step != track.end() && step->first < times.end; ++step)
            count += vantage ? step->second.times.count() : 1;
    }
    return count;
}

Interval LatencyArchive::spanIn(Interval times) const {
    if (const size_t level = levelAt(times.start); level < kSteps.size())
        times.start = startOfStep(times.start, kSteps[level]);
    Interval span{kEternity.end, kEternity.start};
    for (const Shelf& shelf : shelves_) {
        for (const auto& [name, track] : shelf) {
            const auto first = track.lower_bound(times.start);
            if (first == track.end() || first->first >= times.end) continue;
            span = {std::min(span.start, first->first),
                    std::max(span.end, std::prev(track.lower_bound(times.end))->first + 1)};
        }
    }
    return span;
}

Millis LatencyArchive::stepFor(const Interval& span) const {
    for (size_t level = levelAt(span.start); level < kSteps.size(); ++level) {
        if (span.end - span.start <= kSteps[level] * kMaxPoints) return kSteps[level];
    }
    return kSteps.back();
}

void LatencyArchive::gather(const Track& track, const Interval& times, Millis step, Track& into) {
    for (auto each = track.lower_bound(times.start); each != track.end() && each->first < times.end; ++each)
        into[startOfStep(each->first, step)].append(each->second);
}

LatencyLine LatencyArchive::lineOf(const std::string& name, std::optional<Vantage> vantage, Track track) {
    LatencyLine line{.name = name, .vantage = vantage};
    Counts overall;
    for (auto& [start, counts] : track) {
        line.points.push_back({start, counts.settledFigures()});
        overall.append(counts);
    }
    line.overall = overall.settledFigures();
    return line;
}

std::vector<LatencyLine> LatencyArchive::lines(LatencyGrouping grouping, std::optional<Vantage> vantage,
                                               const Interval& times, Millis step) const {
    std::vector<LatencyLine> found;
    for (const auto& [name, track] : shelves_[shelfOf(grouping, vantage)]) {
        Track gathered;
        gather(track, times, step, gathered);
        if (!gathered.empty()) found.push_back(lineOf(name, vantage, std::move(gathered)));
    }
    return found;
}

LatencyLine LatencyArchive::total(std::optional<Vantage> vantage, const Interval& times, Millis step) const {
    Track gathered;
    for (const auto& [name, track] : shelves_[shelfOf(LatencyGrouping::kServer, vantage)])
        gather(track, times, step, gathered);
    return lineOf({}, vantage, std::move(gathered));
}

}  // namespace henge
