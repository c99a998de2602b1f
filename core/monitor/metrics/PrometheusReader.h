#pragma once

#include <map>
#include "core/monitor/metrics/LatencyStore.h"

namespace henge {

/// Turns the scrapes of one endpoint of Druid's prometheus-emitter into what happened between them. The first scrape
/// counts nothing, since it does not tell when its queries ran.
class PrometheusReader {
public:
    /// `endpoint` names the server where no label does.
    PrometheusReader(LatencyStore& store, std::string endpoint) : store_(store), endpoint_(std::move(endpoint)) {}

    /// Returns the number of series of query times or cache lookups. Throws kInvalidInput, and then has taken nothing.
    size_t readScrape(std::string_view text, Millis time);

private:
    using Labels = std::map<std::string, std::string>;

    struct Histogram {
        /// The queries so far, by their upper bound in seconds.
        std::map<double, int64_t> counts;
        double createdAt = 0;
    };
    struct Lookups {
        int64_t numHits = 0;
        int64_t numMisses = 0;
    };
    struct Scrape {
        std::map<Labels, Histogram> histograms;
        std::map<Labels, Lookups> lookups;
        /// By server, as its other metrics show.
        std::map<std::string, Vantage> vantages;
    };

    Scrape parse(std::string_view text) const;
    std::string serverOf(const Labels& labels) const;
    void addGrowth(const Labels& labels, const Histogram& histogram, Vantage vantage, Millis time);

    LatencyStore& store_;
    std::string endpoint_;
    bool hasBaseline_ = false;
    /// A series that is missing from a scrape stays here, in case it returns.
    Scrape known_;
};

}  // namespace henge
