#include "core/operations/workbench/ReplicaComparison.h"

#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include "core/base/JsonParser.h"
#include "core/base/ThreadPool.h"
#include "core/base/Units.h"
#include "core/operations/workbench/TableDifference.h"
#include "core/operations/workbench/TypedQuery.h"
#include "core/query/Query.h"

namespace henge {

namespace {

using Verdict = SegmentReplicas::Verdict;

constexpr size_t kCallsAtOnce = 4;
/// Or one unreachable server would cost a timeout for each of its segments.
constexpr int kMostFailuresInARow = 5;

Json plannedQuery(Connection& connection, Json request, const std::stop_token& stop) {
    const std::vector<QueryTarget> targets = connection.queryTargets();
    if (targets.empty() || targets.front().role != ServerRole::kBroker)
        fail(ErrorCode::kUnavailable, "No Broker is running that could turn the SQL into a native query.");
    const std::string sql = request.text("query");
    request.set("query", "EXPLAIN PLAN FOR\n" + sql).set("resultFormat", "object").set("header", false);
    request.set("typesHeader", false).set("sqlTypesHeader", false);
    const Result<QueryAnswer> answer = connection.answer(request, targets.front(), stop);
    // The Broker's line numbers would not be the user's.
    if (!answer && answer.error().code == ErrorCode::kInvalidInput)
        fail(ErrorCode::kInvalidInput, "The Broker cannot plan this SQL; run it on the Broker to see why.");
    const Json rows = parseJson(orThrow(answer).json);
    const Json plan = rows.asArray().empty() ? Json() : parseJson(rows.asArray().front().text("PLAN"));
    if (plan.asArray().size() != 1 || !plan.asArray().front()["query"].has("queryType"))
        fail(ErrorCode::kUnsupported, "This SQL is not one native query, so it cannot run on each replica.");
    return plan.asArray().front()["query"];
}

/// What is the same for every call.
Json preparedQuery(Json query) {
    const Json& source = query.required("dataSource");
    if (source.isObject() && source["type"] != "table") {
        fail(ErrorCode::kUnsupported, "Only a query of one table can run on each replica, and this one reads a {}.",
             source["type"].dump());
    }
    Json::Object context = query["context"].asObject();
    std::erase_if(context, [](const auto& entry) { return entry.first == "queryId" || entry.first == "sqlQueryId"; });
    query.set("context", Json(context).set("useCache", false).set("populateCache", false).set("bySegment", false));
    return query;
}

/// The newest first.
std::vector<const SegmentRow*> coveredSegments(const ClusterSnapshot& snapshot, const QueryScope& scope) {
    const Name dataSource(scope.dataSource);
    std::vector<const SegmentRow*> rows;
    for (const auto& chunk : snapshot.segments.chunks()) {
        if (chunk->back().id.dataSource < dataSource || dataSource < chunk->front().id.dataSource) continue;
        for (const SegmentRow& row : *chunk) {
            const auto overlaps = [&](const Interval& interval) { return interval.overlaps(row.id.interval); };
            if (row.id.dataSource == dataSource && !row.servers.empty() && !row.isTombstone &&
                row.usage != Usage::kOvershadowed && std::ranges::any_of(scope.intervals, overlaps))
                rows.push_back(&row);
        }
    }
    std::ranges::stable_sort(rows, std::greater(), [](const SegmentRow* row) { return row->id.interval; });
    return rows;
}

class ReplicaAsker {
public:
    ReplicaAsker(Connection& connection, const Json& query, const QueryScope& scope, std::stop_token stop)
        : connection_(connection), query_(query), scope_(scope), stop_(std::move(stop)) {}

    /// Any thread may call.
    SegmentReplicas ask(const SegmentRow& row) {
        Json::Array pieces;
        for (const Interval& interval : scope_.intervals) {
            if (!interval.overlaps(row.id.interval)) continue;
            pieces.push_back(
                SegmentPiece{interval.clippedTo(row.id.interval), row.id.version.str(), row.id.partition}.toJson());
        }
        const Json query = Json(query_).set("intervals", Json::Object{{"type", "segments"}, {"segments", pieces}});
        SegmentReplicas replicas{row.id};
        std::vector<std::optional<ResultTable>> tables;
        for (const Name server : row.servers) tables.push_back(askCopy(query, replicas.copies.emplace_back(server)));
        judge(tables, replicas);
        return replicas;
    }

private:
    struct Streak {
        int numFailures = 0;
        std::string cause;
    };

    std::optional<ResultTable> askCopy(const Json& query, SegmentReplicas::Copy& copy) {
        std::unique_lock lock(mutex_);
        Streak& streak = streaks_[copy.server];
        if (streak.numFailures >= kMostFailuresInARow) {
            copy.failure = fmt::format("Not asked, after {} failures in a row. {}", kMostFailuresInARow, streak.cause);
            return std::nullopt;
        }
        lock.unlock();
        const Stopwatch stopwatch;
        const Result<QueryAnswer> answer = connection_.answer(query, {copy.server}, stop_);
        copy.millis = stopwatch.elapsedMillis();
        if (stop_.stop_requested()) fail(ErrorCode::kCancelled, "The comparison was cancelled.");
        auto table = answer.and_then([&](const QueryAnswer& each) { return tabulate(query.dump(), each.json); });
        lock.lock();
        if (!table) {
            streak = {streak.numFailures + 1, copy.failure = table.error().message};
            return std::nullopt;
        }
        streak = {};
        copy.numRows = std::ssize(table->rows);
        return std::move(*table);
    }

    static void judge(const std::vector<std::optional<ResultTable>>& tables, SegmentReplicas& replicas) {
        for (size_t one = 0; one < tables.size(); ++one) {
            int balance = 1;
            for (size_t other = 0; other < tables.size(); ++other) {
                if (one == other || !tables[one] || !tables[other]) continue;
                const std::string difference = firstDifference(*tables[one], *tables[other]);
                balance += difference.empty() ? 1 : -1;
                if (difference.empty() || !replicas.difference.empty()) continue;
                replicas.difference = fmt::format("{} against {}: {}", replicas.copies[one].server.str(),
                                                  replicas.copies[other].server.str(), difference);
            }
            replicas.copies[one].isOdd = balance <= 0;
        }
    }

    Connection& connection_;
    const Json& query_;
    const QueryScope& scope_;
    std::stop_token stop_;
    std::mutex mutex_;
    std::map<Name, Streak> streaks_;
};

std::vector<ServerReplicas> byServer(const std::vector<SegmentReplicas>& segments) {
    std::map<Name, std::vector<const SegmentReplicas::Copy*>> copies;
    for (const SegmentReplicas& segment : segments) {
        for (const SegmentReplicas::Copy& copy : segment.copies) copies[copy.server].push_back(&copy);
    }
    std::vector<ServerReplicas> servers;
    for (const auto& [name, own] : copies) {
        ServerReplicas& server = servers.emplace_back(name);
        std::vector<double> times;
        for (const SegmentReplicas::Copy* copy : own) {
            if (copy->failure.empty()) times.push_back(copy->millis);
            server.numOdd += copy->isOdd ? 1 : 0;
        }
        server.numAnswered = std::ssize(times);
        server.numFailed = std::ssize(own) - server.numAnswered;
        if (times.empty()) continue;
        std::ranges::sort(times);
        server.medianMillis = times[(times.size() - 1) / 2];
        server.longestMillis = times.back();
    }
    return servers;
}

}  // namespace

Verdict SegmentReplicas::verdict() const {
    if (!difference.empty()) return Verdict::kDiffers;
    if (!detail().empty()) return Verdict::kFailed;
    return copies.size() > 1 ? Verdict::kAgrees : Verdict::kOneCopy;
}

std::string SegmentReplicas::detail() const {
    const auto lost = std::ranges::find_if(copies, [](const Copy& copy) { return !copy.failure.empty(); });
    return difference.empty() && lost != copies.end() ? lost->failure : difference;
}

std::string_view verdictName(Verdict verdict) {
    return std::array{"Differs", "Failed", "Agrees", "One copy"}[static_cast<size_t>(verdict)];
}

int64_t ReplicaComparison::count(Verdict verdict) const {
    return std::ranges::count(segments, verdict, &SegmentReplicas::verdict);
}

std::string ReplicaComparison::summary() const {
    std::vector<std::string> parts;
    for (const auto& [verdict, words] : {std::pair{Verdict::kDiffers, "with copies that differ"},
                                         {Verdict::kFailed, "with a copy that did not answer"},
                                         {Verdict::kAgrees, "with copies that agree"},
                                         {Verdict::kOneCopy, "with one copy, and so nothing to compare"}}) {
        if (count(verdict) > 0) parts.push_back(countOf(count(verdict), "segment") + ' ' + words);
    }
    const std::string cut =
        fmt::format(" These are the newest of {}; narrow the intervals for others.", formatCount(numCovered));
    return fmt::format("{}.{}", fmt::join(parts, "; "), numCovered > std::ssize(segments) ? cut : "");
}

Result<ReplicaComparison> compareReplicas(Connection& connection, const std::string& text, const std::stop_token& stop,
                                          const std::function<void(size_t, size_t)>& progress) {
    return attempt([&] {
        const Json typed = parseTypedQuery(text);
        const Json query = preparedQuery(isSqlRequest(typed) ? plannedQuery(connection, typed, stop) : typed);
        const QueryScope scope(query);
        const auto snapshot = connection.snapshot();
        std::vector<const SegmentRow*> rows = coveredSegments(*snapshot, scope);
        if (rows.empty())
            fail(ErrorCode::kUnavailable,
                 "No Historical is known to serve a segment of \"{}\" in the query's intervals.", scope.dataSource);
        ReplicaComparison comparison{.numCovered = std::ssize(rows)};
        comparison.segments.resize(std::min(rows.size(), ReplicaComparison::kMaxSegments));

        ReplicaAsker asker(connection, query, scope, stop);
        std::atomic<size_t> numDone = 0;
        ThreadPool(kCallsAtOnce).forEach(comparison.segments.size(), [&](size_t index) {
            comparison.segments[index] = asker.ask(*rows[index]);
            if (progress) progress(++numDone, comparison.segments.size());
        });
        std::ranges::stable_sort(comparison.segments, {}, &SegmentReplicas::verdict);
        comparison.servers = byServer(comparison.segments);
        return comparison;
    });
}

}  // namespace henge
