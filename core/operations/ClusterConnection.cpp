#include "core/operations/ClusterConnection.h"

#include <algorithm>
#include <ranges>

#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/client/DruidClient.h"
#include "core/monitor/ClusterWatcher.h"
#include "core/operations/Gathering.h"
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

namespace {

const SegmentRow* newestServed(const SegmentTable& segments, Name dataSource) {
    for (const auto& chunk : std::views::reverse(segments.chunks())) {
        if (dataSource < chunk->front().id.dataSource) continue;
        if (chunk->back().id.dataSource < dataSource) break;
        for (const SegmentRow& row : std::views::reverse(*chunk)) {
            const bool hasRows = !row.servers.empty() && !row.isTombstone && row.usage != Usage::kOvershadowed;
            if (row.id.dataSource == dataSource && hasRows) return &row;
        }
    }
    return nullptr;
}

std::vector<ColumnSummary> readColumns(const std::string& answer) {
    std::vector<ColumnSummary> columns;
    forEachJsonElement(answer, [&](const Json& analysis) {
        for (const auto& [name, column] : analysis["columns"].asObject()) {
            if (name != "__time")
                columns.push_back({name, column.text(column.has("typeSignature") ? "typeSignature" : "type")});
        }
    });
    return columns;
}

class WatchedCluster final : public ClusterConnection {
public:
    /// Throws kInvalidInput.
    WatchedCluster(const ClusterAddress& address, const WatchScope& scope)
        : route_(std::make_shared<ClusterRoute>(address)),
          watcher_(route_, scope, store_),
          queries_(route_),
          questions_(route_) {}

    std::string title() const override { return address().profileName.empty() ? place() : address().profileName; }
    std::string name() const override {
        return route_->basePath() == ClusterAddress().basePath ? place() : place() + route_->basePath();
    }
    std::string key() const override { return orThrow(keyOf(address())); }
    const ClusterAddress& address() const override { return route_->address(); }
    std::shared_ptr<const ClusterRoute> route() const override { return route_; }
    void rereadUsedSegmentsAfter(Millis delay) override { watcher_.rereadUsedSegmentsAfter(delay); }
    std::shared_ptr<const ClusterSnapshot> snapshot() const override { return store_.latest(); }
    std::shared_ptr<const ClusterSnapshot> settledSnapshot() const { return store_.settled(); }

    Result<std::vector<ColumnSummary>> columnsOf(Name dataSource, const std::stop_token& stop) override {
        const auto current = snapshot();
        const SegmentRow* row = newestServed(current->segments, dataSource);
        if (!row) return failed(ErrorCode::kUnavailable, "No segment of \"{}\" is being served.", dataSource.str());
        const Json query = Json::Object{{"queryType", "segmentMetadata"},
                                        {"dataSource", dataSource.str()},
                                        {"intervals", Json::Array{formatInterval(row->id.interval)}},
                                        {"analysisTypes", Json::Array()},
                                        {"merge", true}};
        // A Historical is asked first, since a Broker may not have heard of the segment yet.
        Result<QueryAnswer> analysis = answer(query, {row->servers.front(), ServerRole::kHistorical}, stop);
        if (!analysis && !stop.stop_requested()) {
            const std::vector<QueryTarget> targets = queryTargets();
            if (!targets.empty() && targets[0].role == ServerRole::kBroker) analysis = answer(query, targets[0], stop);
        }
        return attempt([&] { return readColumns(orThrow(analysis).json); });
    }

    Evidence gather(const std::vector<Question>& questions, const std::stop_token& stop) override {
        return gatherFrom({questions_, *route_, *snapshot()}, questions, stop);
    }

    void learn(LoadFailureLearned failure) override { store_.post(std::move(failure)); }

    Result<QueryAnswer> answer(const Json& query, const QueryTarget& target, const std::stop_token& stop) override {
        const auto current = snapshot();
        const auto server = std::ranges::find_if(current->servers, [&](const Server& each) {
            return each.name == target.server && each.role == target.role;
        });
        if (server == current->servers.end() || server->url.empty()) {
            return failed(ErrorCode::kUnavailable, "The cluster has no {} at \"{}\".", roleName(target.role),
                          target.server.str());
        }
        const bool isSql = isSqlRequest(query);
        if (isSql && target.role != ServerRole::kBroker) return failed(ErrorCode::kUnsupported, "{}", kSqlNeedsABroker);
        return (isSql ? queries_.querySql(server->url, query, stop) : queries_.query(server->url, query, stop))
            .map([](std::string json) { return QueryAnswer{std::move(json)}; });
    }

private:
    std::string place() const {
        return route_->zooKeeper() ? std::string(trimmed(address().zooKeeper)) : route_->url();
    }

    std::shared_ptr<ClusterRoute> route_;
    SnapshotStore store_;
    ClusterWatcher watcher_;
    /// Apart from the watcher's, so that its work is never part of a query's time.
    DruidClient queries_;
    DruidClient questions_;
};

}  // namespace

std::shared_ptr<const ClusterRoute> routeOf(const Connection& connection) {
    const auto* cluster = dynamic_cast<const ClusterConnection*>(&connection);
    return cluster ? cluster->route() : nullptr;
}

Result<std::unique_ptr<Connection>> connectToCluster(const ClusterAddress& address, const WatchScope& scope) {
    return attempt([&]() -> std::unique_ptr<Connection> { return std::make_unique<WatchedCluster>(address, scope); });
}

Result<std::unique_ptr<Connection>> readCluster(const ClusterAddress& address, const WatchScope& scope) {
    return attempt([&]() -> std::unique_ptr<Connection> {
        auto connection = std::make_unique<WatchedCluster>(address, scope);
        const Freshness servers = connection->settledSnapshot()->serverList;
        if (!servers.hasData()) throw Failure({ErrorCode::kUnavailable, servers.problem});
        return connection;
    });
}

}  // namespace henge
