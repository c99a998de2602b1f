#include "core/monitor/metrics/SlowestQueries.h"

#include <cstdlib>
#include <queue>

namespace henge {

namespace {

/// Pruning leaves at most half of each.
constexpr size_t kMaxKept = 4096;
constexpr size_t kMaxBytes = size_t{16} << 20;

size_t sizeOf(const ReportedQuery& query) {
    return query.server.size() + query.dataSource.size() + query.type.size() + query.id.size() + query.native.size() +
           query.sql.size();
}

void putSlowestFirst(std::vector<const ReportedQuery*>& queries) {
    std::ranges::sort(queries, std::greater(),
                      [](const ReportedQuery* query) { return std::pair(query->millis, query->endedAt); });
}

}  // namespace

void SlowestQueries::add(ReportedQuery query) {
    numBytes_ += sizeOf(query);
    kept_.push_back(std::move(query));
    if (kept_.size() >= kMaxKept || numBytes_ >= kMaxBytes) prune();
}

void SlowestQueries::prune() {
    std::vector<const ReportedQuery*> order;
    order.reserve(kept_.size());
    for (const ReportedQuery& query : kept_) order.push_back(&query);
    putSlowestFirst(order);

    std::priority_queue<Millis, std::vector<Millis>, std::greater<>> latestOfSlower;
    std::vector<ReportedQuery> survivors;
    survivors.reserve(kMaxKept);
    numBytes_ = 0;
    for (const ReportedQuery* query : order) {
        if (survivors.size() >= kMaxKept / 2 || numBytes_ >= kMaxBytes / 2) break;
        if (latestOfSlower.size() == kNumListed) {
            if (query->endedAt <= latestOfSlower.top()) continue;
            latestOfSlower.pop();
        }
        latestOfSlower.push(query->endedAt);
        numBytes_ += sizeOf(*query);
        survivors.push_back(std::move(kept_[query - kept_.data()]));
    }
    kept_ = std::move(survivors);
}

std::vector<ReportedQuery> SlowestQueries::since(Millis time, Millis end) const {
    std::vector<const ReportedQuery*> order;
    for (const ReportedQuery& query : kept_) {
        if (query.endedAt >= time && query.endedAt < end) order.push_back(&query);
    }
    putSlowestFirst(order);
    std::vector<ReportedQuery> slowest(std::min(order.size(), kNumListed));
    for (size_t index = 0; index < slowest.size(); ++index) slowest[index] = *order[index];
    return slowest;
}

void SlowestQueries::lendText(ReportedQuery& query) const {
    if (query.id.empty() || !query.native.empty() || !query.sql.empty()) return;
    // Clients may use an id again.
    const auto same = std::ranges::find_if(kept_, [&](const ReportedQuery& each) {
        return each.millis == query.millis && each.id == query.id && std::abs(each.endedAt - query.endedAt) < kMinute;
    });
    if (same == kept_.end()) return;
    query.native = same->native;
    query.sql = same->sql;
}

}  // namespace henge
