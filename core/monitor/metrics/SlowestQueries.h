#pragma once

#include <vector>
#include "core/monitor/metrics/ReportedQuery.h"

namespace henge {

/// Knows the slowest queries since any time. It keeps a query until `kNumListed` later ones are as slow, which leaves
/// about a thousand of a billion.
class SlowestQueries {
public:
    static constexpr size_t kNumListed = 50;

    void add(ReportedQuery query);

    /// The slowest first. With an end, it lacks those that later ones have displaced.
    std::vector<ReportedQuery> since(Millis time, Millis end = kEternity.end) const;

    /// Gives `query` the texts of the kept one that is the same query, if there is one.
    void lendText(ReportedQuery& query) const;

private:
    void prune();

    std::vector<ReportedQuery> kept_;
    size_t numBytes_ = 0;
};

}  // namespace henge
