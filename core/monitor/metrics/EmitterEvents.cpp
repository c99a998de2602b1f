#include "core/monitor/metrics/EmitterEvents.h"

#include <absl/strings/str_join.h>
#include <set>
#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/monitor/metrics/JsonSkim.h"

namespace henge {

namespace {

constexpr size_t kNumBatchesRemembered = 4096;

std::vector<std::string_view> eventsOf(std::string_view batch) {
    batch = trimmed(batch);
    if (batch.starts_with('[') && batch.ends_with(']')) batch = trimmed(batch.substr(1, batch.size() - 2));
    std::vector<std::string_view> events;
    while (!batch.empty()) {
        events.push_back(takeJsonValue(batch));
        if (!events.back().starts_with('{'))
            fail(ErrorCode::kMalformedJson, "It is neither an array of events nor one event a line.");
        batch = trimmed(batch);
        if (batch.starts_with(',')) batch.remove_prefix(1);
    }
    return events;
}

/// SQL and unions name theirs as Java prints a list: "[a, b]".
std::string dataSourceOf(std::string_view value) {
    std::string name = unquotedJson(value);
    if (name.starts_with('[') && name.ends_with(']')) {
        std::erase(name, '"');
        std::set<std::string> names;
        for (const std::string_view each : split(std::string_view(name).substr(1, name.size() - 2), ','))
            names.emplace(trimmed(each));
        name = absl::StrJoin(names, ", ");
    }
    return name.empty() ? std::string(kNoDataSource) : name;
}

int64_t lookupsOf(std::string_view value) {
    const std::optional<int64_t> count = parseExactLong(value);
    if (!count || *count < 0 || *count > int64_t{1} << 40)
        fail(ErrorCode::kInvalidInput, "Its value is \"{}\", not a count.", shortened(value, 40));
    return *count;
}

}  // namespace

std::optional<Vantage> vantageOfService(std::string_view service) {
    const std::string name = asciiLower(service);
    const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    if (has("router")) return Vantage::kRouter;
    if (has("broker")) return Vantage::kWhole;
    if (has("historical") || has("peon") || has("middlemanager") || has("indexer")) return Vantage::kPart;
    return std::nullopt;
}

void EmitterEvents::readBatch(std::string_view batch) {
    const std::vector<std::string_view> events = eventsOf(batch);
    const size_t hash = std::hash<std::string_view>()(batch);
    if (std::ranges::find(recentBatches_, hash) != recentBatches_.end()) return;
    recentBatches_.push_back(hash);
    if (recentBatches_.size() > kNumBatchesRemembered) recentBatches_.pop_front();

    numEvents_ += std::ssize(events);
    for (const std::string_view event : events) {
        if (const Result<> outcome = attempt([&] { readEvent(event); }); !outcome) {
            ++numSkipped_;
            lastFault_ = outcome.error().message;
        }
    }
}

void EmitterEvents::readEvent(std::string_view event) {
    const auto [quotedMetric, value, timestamp, host, service, source, id, type, success, address, context, stats] =
        skimMembers(event, "metric", "value", "timestamp", "host", "service", "dataSource", "id", "type", "success",
                    "remoteAddress", "context", "queryStats");
    if (!stats.empty()) return readRequest(event);
    const std::string metric = unquotedJson(quotedMetric);
    const auto addLookups = [&, &time = timestamp](LatencyGrouping grouping, const std::string& name, int64_t numHits,
                                                   int64_t numMisses) {
        store_.addLookups(LatencyFeed::kEmitter, eventTimeOf(unquotedJson(time)), grouping, name, numHits, numMisses);
    };
    using enum LatencyGrouping;
    if (metric == "query/cache/delta/hits") addLookups(kServer, unquotedJson(host), lookupsOf(value), 0);
    if (metric == "query/cache/delta/misses") addLookups(kServer, unquotedJson(host), 0, lookupsOf(value));
    // Every segment of a query gets the first of these, and only one that was not in the cache the second.
    if (metric == "query/segmentAndCache/time") addLookups(kDataSource, dataSourceOf(source), 1, 0);
    if (metric == "query/segment/time") addLookups(kDataSource, dataSourceOf(source), -1, 1);

    const bool isSql = metric == "sqlQuery/time";
    if (!isSql && metric != "query/time") return;
    const auto [sqlId, failTime] = skimMembers(context, "sqlQueryId", "queryFailTime");
    Vantage vantage = vantageOfService(unquotedJson(service)).value_or(Vantage::kWhole);
    if (!context.empty() && vantage != Vantage::kRouter) vantage = failTime.empty() ? Vantage::kWhole : Vantage::kPart;
    const bool isRunForSql =
        !isSql && (address == R"("")" ? context.empty() || !sqlId.empty() : address.empty() && !sqlId.empty());
    if (vantage == Vantage::kWhole && isRunForSql) return;
    store_.add(LatencyFeed::kEmitter, {.endedAt = eventTimeOf(unquotedJson(timestamp)),
                                       .millis = queryTimeOf(value),
                                       .vantage = vantage,
                                       .hasFailed = unquotedJson(success) == "false",
                                       .server = unquotedJson(host),
                                       .dataSource = dataSourceOf(source),
                                       .type = isSql ? "sql" : unquotedJson(type),
                                       .id = unquotedJson(id)});
}

void EmitterEvents::readRequest(std::string_view event) {
    const auto [timestamp, address, stats, native, sql, context] =
        skimMembers(event, "timestamp", "remoteAddr", "queryStats", "query", "sql", "sqlQueryContext");
    std::optional<ReportedQuery> query = requests_.read({eventTimeOf(unquotedJson(timestamp)), unquotedJson(address),
                                                         stats, sql.starts_with('"') ? sql : native, context});
    if (query) store_.addText(std::move(*query));
}

}  // namespace henge
