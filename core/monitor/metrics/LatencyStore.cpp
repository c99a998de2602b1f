#include "core/monitor/metrics/LatencyStore.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include "core/base/Numbers.h"
#include "core/monitor/metrics/SlowestQueries.h"

namespace henge {

namespace {

constexpr size_t kNumRemembered = 200'000;
constexpr std::array kVantages{Vantage::kWhole, Vantage::kPart, Vantage::kRouter};

void addLookupsTo(LatencyLine& line, const LatencyLine& lookups) {
    const auto copy = [](const LatencyFigures& from, LatencyFigures& to) {
        to.numHits = from.numHits;
        to.numMisses = from.numMisses;
    };
    copy(lookups.overall, line.overall);
    for (const LatencyPoint& point : lookups.points) {
        auto place = std::ranges::lower_bound(line.points, point.start, {}, &LatencyPoint::start);
        if (place == line.points.end() || place->start != point.start) place = line.points.insert(place, {point.start});
        copy(point.figures, place->figures);
    }
}

/// Each name's lookups go to its busiest line, or to one of their own.
void joinLookups(std::vector<LatencyLine>& lines, const std::vector<LatencyLine>& lookups) {
    std::ranges::stable_sort(lines, std::greater(), [](const LatencyLine& line) { return line.overall.numQueries; });
    for (const LatencyLine& each : lookups) {
        if (const auto line = std::ranges::find(lines, each.name, &LatencyLine::name); line != lines.end()) {
            addLookupsTo(*line, each);
        } else {
            lines.push_back(each);
        }
    }
}

}  // namespace

struct LatencyStore::FeedState {
    explicit FeedState(size_t maxBytes) : archive(maxBytes) {}

    bool isRepeat(const ReportedQuery& query) {
        if (query.id.empty()) return false;
        // Only a part can be on two servers. A copy of a Broker's log may go by another name.
        const std::string_view server = query.vantage == Vantage::kPart ? std::string_view(query.server) : "";
        const size_t key = absl::HashOf(query.id, query.endedAt, query.millis, query.vantage, server);
        if (earlier.contains(key) || !recent.insert(key).second) return true;
        if (recent.size() == kNumRemembered) {
            earlier.swap(recent);
            recent.clear();
            recent.reserve(kNumRemembered);
        }
        return false;
    }

    Vantage firstVantage(const Interval& wanted) const {
        const auto* found =
            std::ranges::find_if(kVantages, [&](Vantage vantage) { return archive.countIn(wanted, vantage) > 0; });
        return found == kVantages.end() ? Vantage::kWhole : *found;
    }

    LatencyArchive archive;
    std::array<SlowestQueries, kNumVantages> slowest;
    std::array<SlowestQueries, kNumVantages> texts;
    absl::flat_hash_set<size_t> recent;
    absl::flat_hash_set<size_t> earlier;
};

LatencyStore::LatencyStore(size_t maxBytesPerFeed) : maxBytesPerFeed_(maxBytesPerFeed) {
    for (auto& feed : feeds_) feed = std::make_unique<FeedState>(maxBytesPerFeed);
}

LatencyStore::~LatencyStore() = default;

void LatencyStore::add(LatencyFeed feed, ReportedQuery query) {
    const std::lock_guard lock(mutex_);
    FeedState& state = stateOf(feed);
    if (state.isRepeat(query)) return;
    const auto millis = static_cast<uint32_t>(std::clamp<Millis>(query.millis, 0, kMaxQueryTime));
    state.archive.addTimes(query.endedAt, query.vantage, query.server, query.dataSource, {millis, millis, 1},
                           query.hasFailed);
    SlowestQueries& slowest = state.slowest[static_cast<size_t>(query.vantage)];
    slowest.add(std::move(query));
    ++revision_;
}

void LatencyStore::addText(ReportedQuery query) {
    const std::lock_guard lock(mutex_);
    SlowestQueries& texts = stateOf(LatencyFeed::kEmitter).texts[static_cast<size_t>(query.vantage)];
    texts.add(std::move(query));
    ++revision_;
}

void LatencyStore::addBucket(Millis time, Vantage vantage, std::string_view server, std::string_view dataSource,
                             const TimeBin& bin) {
    const std::lock_guard lock(mutex_);
    stateOf(LatencyFeed::kPrometheus).archive.addTimes(time, vantage, server, dataSource, bin, false);
    ++revision_;
}

void LatencyStore::addLookups(LatencyFeed feed, Millis time, LatencyGrouping grouping, std::string_view name,
                              int64_t numHits, int64_t numMisses) {
    if (numHits == 0 && numMisses == 0) return;
    const std::lock_guard lock(mutex_);
    stateOf(feed).archive.addLookups(time, grouping, name, numHits, numMisses);
    ++revision_;
}

void LatencyStore::clear(LatencyFeed feed) {
    const std::lock_guard lock(mutex_);
    feeds_[static_cast<size_t>(feed)] = std::make_unique<FeedState>(maxBytesPerFeed_);
    ++revision_;
}

LatencyFeed LatencyStore::fullestFeed(const Interval& wanted) const {
    LatencyFeed fullest = LatencyFeed::kEmitter;
    double most = 0;
    for (const LatencyFeed feed : {LatencyFeed::kEmitter, LatencyFeed::kRequestLog, LatencyFeed::kPrometheus}) {
        const FeedState& state = stateOf(feed);
        const auto count = static_cast<double>(state.archive.countIn(wanted, state.firstVantage(wanted)));
        // With a margin, or two feeds of the same queries would take turns.
        if (count > most * 1.25) std::tie(fullest, most) = std::pair(feed, count);
    }
    return fullest;
}

LatencyReport LatencyStore::report(const LatencyRequest& request) const {
    const std::lock_guard lock(mutex_);
    const Interval wanted{request.since, request.until};
    LatencyReport report{.feed = request.feed ? *request.feed : fullestFeed(wanted)};
    const FeedState& state = stateOf(report.feed);
    const LatencyArchive& times = state.archive;
    const LatencyArchive* lookups = &times;
    for (const auto& other : feeds_) {
        if (lookups->countIn(wanted, std::nullopt) == 0) lookups = &other->archive;
    }

    Interval span = times.spanIn(wanted);
    if (lookups->countIn(wanted, std::nullopt) > 0) {
        const Interval more = lookups->spanIn(wanted);
        span = {std::min(span.start, more.start), std::max(span.end, more.end)};
    }
    if (span.isEmpty()) return report;
    const Millis step = report.step = std::max(times.stepFor(span), lookups->stepFor(span));
    const Interval counted{span.start - floorMod(span.start, step), wanted.end};
    report.span = {counted.start, span.end + floorMod(-span.end, step)};
    if (times.isRounded()) report.accuracy = LatencyAccuracy::kRounded;
    if (report.feed == LatencyFeed::kPrometheus) report.accuracy = LatencyAccuracy::kBuckets;

    const Vantage vantage = state.firstVantage(counted);
    report.total = times.total(vantage, counted, step);
    addLookupsTo(report.total, lookups->total(std::nullopt, counted, step));
    for (const Vantage each : kVantages)
        std::ranges::move(times.lines(LatencyGrouping::kServer, each, counted, step),
                          std::back_inserter(report.servers));
    joinLookups(report.servers, lookups->lines(LatencyGrouping::kServer, std::nullopt, counted, step));
    report.dataSources = times.lines(LatencyGrouping::kDataSource, vantage, counted, step);
    joinLookups(report.dataSources, lookups->lines(LatencyGrouping::kDataSource, std::nullopt, counted, step));

    const auto index = static_cast<size_t>(vantage);
    report.slowest = state.slowest[index].since(counted.start, counted.end);
    for (ReportedQuery& query : report.slowest) {
        state.texts[index].lendText(query);
        stateOf(LatencyFeed::kRequestLog).slowest[index].lendText(query);
    }
    return report;
}

}  // namespace henge
