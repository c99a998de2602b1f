#include "core/monitor/metrics/PrometheusReader.h"

#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/monitor/metrics/EmitterEvents.h"
#include "core/monitor/metrics/PrometheusText.h"

namespace henge {

namespace {

constexpr size_t kMaxKnownSeries = 100'000;
constexpr double kMaxCount = 1e15;

/// After any namespace.
bool isNamed(std::string_view name, std::string_view metric) {
    return name.ends_with(metric) && (name.size() == metric.size() || name[name.size() - metric.size() - 1] == '_');
}

std::string labelOf(const std::map<std::string, std::string>& labels, const char* name) {
    const auto found = labels.find(name);
    return found == labels.end() ? "" : found->second;
}

int64_t countIn(const PrometheusSample& sample) {
    if (!(sample.value >= 0 && sample.value <= kMaxCount))
        fail(ErrorCode::kInvalidInput, "{} is {}, which is no count.", sample.name, sample.value);
    return std::llround(sample.value);
}

double boundOf(const std::string& text) {
    const std::optional<double> bound = text == "+Inf" ? INFINITY : parseDouble(text);
    if (!bound || !(*bound >= 0))
        fail(ErrorCode::kInvalidInput, "A bucket ends at \"{}\", which is no time.", shortened(text, 40));
    return *bound;
}

}  // namespace

std::string PrometheusReader::serverOf(const Labels& labels) const {
    for (const char* name : {"host_name", "instance"}) {
        if (std::string server = labelOf(labels, name); !server.empty()) return server;
    }
    return endpoint_;
}

PrometheusReader::Scrape PrometheusReader::parse(std::string_view text) const {
    Scrape scrape;
    forEachPrometheusSample(text, [&](PrometheusSample& sample) {
        const auto is = [&](std::string_view metric) { return isNamed(sample.name, metric); };
        // A Broker's query/time covers the native queries of SQL, so sqlQuery/time would count those twice.
        if (is("query_time_bucket")) {
            const double bound = boundOf(labelOf(sample.labels, "le"));
            sample.labels.erase("le");
            scrape.histograms[sample.labels].counts[bound] = countIn(sample);
        }
        if (is("query_time_created")) scrape.histograms[sample.labels].createdAt = sample.value;
        if (is("query_cache_total_hits")) scrape.lookups[sample.labels].numHits = countIn(sample);
        if (is("query_cache_total_misses")) scrape.lookups[sample.labels].numMisses = countIn(sample);
        if (is("query_node_time_count")) scrape.vantages[serverOf(sample.labels)] = Vantage::kWhole;
        if (is("query_wait_time_count") || is("query_segment_time_count") || is("query_segmentandcache_time_count"))
            scrape.vantages.try_emplace(serverOf(sample.labels), Vantage::kPart);
    });
    return scrape;
}

size_t PrometheusReader::readScrape(std::string_view text, Millis time) {
    Scrape scrape = parse(text);
    const size_t numSeries = scrape.histograms.size() + scrape.lookups.size();
    for (const auto& [labels, histogram] : scrape.histograms) {
        const Vantage shown = scrape.vantages.try_emplace(serverOf(labels), Vantage::kWhole).first->second;
        if (hasBaseline_)
            addGrowth(labels, histogram, vantageOfService(labelOf(labels, "druid_service")).value_or(shown), time);
    }
    for (const auto& [labels, total] : scrape.lookups) {
        // A gauge appears with all that came before it, so each needs a baseline of its own.
        const auto known = known_.lookups.find(labels);
        if (known == known_.lookups.end()) continue;
        const bool hasRestarted = total.numHits < known->second.numHits || total.numMisses < known->second.numMisses;
        const Lookups before = hasRestarted ? Lookups() : known->second;
        store_.addLookups(LatencyFeed::kPrometheus, time, LatencyGrouping::kServer, serverOf(labels),
                          total.numHits - before.numHits, total.numMisses - before.numMisses);
    }
    if (known_.histograms.size() + known_.lookups.size() < kMaxKnownSeries) {
        scrape.histograms.merge(known_.histograms);
        scrape.lookups.merge(known_.lookups);
    }
    known_ = std::move(scrape);
    hasBaseline_ = true;
    return numSeries;
}

void PrometheusReader::addGrowth(const Labels& labels, const Histogram& histogram, Vantage vantage, Millis time) {
    Histogram before = std::move(known_.histograms[labels]);
    const bool hasRestarted =
        before.createdAt != histogram.createdAt || std::ranges::any_of(histogram.counts, [&](const auto& bucket) {
            return !before.counts.contains(bucket.first) || bucket.second < before.counts[bucket.first];
        });
    if (hasRestarted) before = {};

    std::string dataSource = labelOf(labels, "dataSource");
    if (dataSource.empty()) dataSource = kNoDataSource;
    uint32_t floor = 0;
    int64_t numFaster = 0;
    for (const auto& [bound, count] : histogram.counts) {
        // The last bucket has no end, so its queries stand at its start.
        const uint32_t millis =
            std::isinf(bound) ? floor : std::llround(std::min(bound * kSecond, static_cast<double>(kMaxQueryTime)));
        if (const int64_t numNew = count - before.counts[bound] - numFaster; numNew > 0) {
            store_.addBucket(time, vantage, serverOf(labels), dataSource, {millis, floor, numNew});
            numFaster += numNew;
        }
        floor = millis;
    }
}

}  // namespace henge
