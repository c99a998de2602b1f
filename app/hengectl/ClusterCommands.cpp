#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/hengectl/Commands.h"
#include "app/hengectl/JsonNulls.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/Investigation.h"
#include "core/operations/UnusedSegments.h"

namespace henge {

namespace {

/// A sentence for each part in `scope` that is not live.
std::vector<std::string> gapsIn(const ClusterSnapshot& snapshot, const WatchScope& scope) {
    std::vector<std::string> gaps;
    const auto check = [&](const Freshness& part, std::string_view subject) {
        if (part.state == Freshness::State::kLive) return;
        gaps.push_back(fmt::format("{} {}. {}", subject, part.hasData() ? "out of date" : "unknown", part.problem));
    };
    check(snapshot.serverList, "The list of servers is");
    if (scope.hasUsedSegments) check(snapshot.usedSegments, "The used segments are");
    if (scope.hasLoadQueues) check(snapshot.loadQueues, "The load queues are");
    for (const ServerState& server : snapshot.servers) {
        if (scope.hasInventories && server.role == ServerRole::kHistorical) {
            check(server.inventory, fmt::format("What {} serves is", server.name.str()));
        }
    }
    return gaps;
}

constexpr auto kRight = TextTable::Align::kRight;

/// What was printed is incomplete if there is a gap.
ExitCode noteGaps(const ClusterSnapshot& snapshot, const WatchScope& scope) {
    flushOutput();
    const std::vector<std::string> gaps = gapsIn(snapshot, scope);
    for (const std::string& gap : gaps) printNote(gap);
    return gaps.empty() ? ExitCode::kAllWell : ExitCode::kCouldNotWork;
}

std::string_view usageName(Usage usage) {
    switch (usage) {
        case Usage::kUsed: return "used";
        case Usage::kOvershadowed: return "overshadowed";
        case Usage::kUnused: return "unused";
        case Usage::kUnknown: break;
    }
    return "unknown";
}

Json jsonOf(const SegmentRow& row) {
    Json::Array servers;
    for (const Name server : row.servers) servers.emplace_back(server.str());
    return Json::Object{{"id", row.id.str()},
                        {"dataSource", row.id.dataSource.str()},
                        {"interval", formatInterval(row.id.interval)},
                        {"version", row.id.version.str()},
                        {"partition", row.id.partition},
                        {"size", row.numBytes},
                        {"usage", usageName(row.usage)},
                        {"wantedCopies", orNull(row.numWantedCopies >= 0, row.numWantedCopies)},
                        {"servers", std::move(servers)}};
}

std::vector<std::string> cellsOf(const SegmentRow& row) {
    std::string servers;
    for (const Name server : row.servers) servers.append(servers.empty() ? "" : ", ").append(server.str());
    const std::string wanted = row.numWantedCopies >= 0 ? fmt::format(" of {}", row.numWantedCopies) : "";
    return {row.id.str(), formatBytes(row.numBytes), std::string(usageName(row.usage)),
            fmt::format("{}{}", row.servers.size(), wanted), servers.empty() ? "-" : servers};
}

Holding servedOf(const ServerState& server, const Options& options) {
    if (!options.dataSource) return server.served;
    const auto holding = server.servedByDataSource.find(*options.dataSourceName());
    return holding == server.servedByDataSource.end() ? Holding() : holding->second;
}

Json jsonOf(const ServerState& server, const Holding& served) {
    const bool holdsSegments = !server.tier.isEmpty();
    return Json::Object{{"name", server.name.str()},
                        {"role", roleName(server.role)},
                        {"leader", server.isLeader},
                        {"url", orNull(!server.url.empty(), server.url)},
                        {"startedAt", orNull(server.startedAt != 0, formatTime(server.startedAt))},
                        {"tier", orNull(holdsSegments, server.tier.str())},
                        {"priority", orNull(holdsSegments, server.priority)},
                        {"maxSize", orNull(holdsSegments, server.maxBytes)},
                        {"segments", orNull(server.inventory.hasData(), served.numSegments)},
                        {"size", orNull(server.inventory.hasData(), served.numBytes)},
                        {"unreachable", orNull(!server.unreachableBecause.empty(), server.unreachableBecause)}};
}

std::vector<std::string> cellsOf(const ServerState& server, const Holding& served) {
    const auto ifKnown = [&](const std::string& text) {
        return server.role != ServerRole::kHistorical ? "" : server.inventory.hasData() ? text : "?";
    };
    const bool hasCapacity = server.maxBytes > 0;
    return {server.name.str(),
            std::string(roleName(server.role)),
            server.tier.str(),
            ifKnown(formatCount(served.numSegments)),
            ifKnown(formatBytes(served.numBytes)),
            hasCapacity ? formatBytes(server.maxBytes) : "",
            hasCapacity ? ifKnown(fmt::format("{:.0f}%", 100.0 * served.numBytes / server.maxBytes)) : "",
            server.isLeader ? "leader" : server.unreachableBecause};
}

std::vector<QueueEntry> queueOf(const ClusterSnapshot& snapshot, const Options& options) {
    std::vector<QueueEntry> entries = *snapshot.queue;
    std::erase_if(entries, [&](const QueueEntry& entry) {
        return options.dataSource && !(entry.segment && options.includes(entry.segment->dataSource));
    });
    return entries;
}

/// What `status` shows, in either form.
struct Status {
    Status(Connection& connection, const Options& options, const WatchScope& scope)
        : source(connection.title()),
          snapshot(connection.snapshot()),
          dataSources(snapshot->dataSources),

          gaps(gapsIn(*snapshot, scope)),
          knowsShortfall(snapshot->knowsAllCopies() && snapshot->usedSegments.hasData()) {
        std::erase_if(dataSources, [&](const DataSourceSummary& each) { return !options.includes(each.name); });
        options.requireKnownDataSource(*snapshot);
        for (const Finding& finding : orThrow(consultDoctor(connection, scope.dataSource, 0, {}))) {
            if (finding.severity <= Finding::Severity::kWarning)
                problems.push_back(finding.title + ". " +
                                   (finding.harm.empty() ? finding.cause.evidence : finding.harm));
        }
        for (const ServerState& server : snapshot->servers) {
            ++numServers[server.role];
            if (!server.unreachableBecause.empty()) unreachable.insert(server.unreachableBecause);
        }
        for (const QueueEntry& entry : queueOf(*snapshot, options)) {
            ++(entry.action == SegmentAction::kLoad ? numToLoad : numToDrop);
        }
    }

    void printJson() const {
        Json servers = Json::Object();
        for (const auto& [role, count] : numServers) servers.set(roleName(role), count);
        Json::Array summaries;
        for (const DataSourceSummary& each : dataSources) {
            summaries.emplace_back(Json::Object{{"name", each.name.str()},
                                                {"interval", formatInterval(each.span)},
                                                {"segments", each.segments.numSegments},
                                                {"size", each.segments.numBytes},
                                                {"copies", each.copies.numSegments},
                                                {"unavailable", orNull(knowsShortfall, each.numUnavailable)},
                                                {"underReplicated", orNull(knowsShortfall, each.numUnderReplicated)}});
        }
        const Json queues = Json::Object{{"toLoad", numToLoad}, {"toDrop", numToDrop}};
        print(indented(Json::Object{{"source", source},
                                    {"servers", servers},
                                    {"queues", orNull(snapshot->loadQueues.hasData(), queues)},
                                    {"dataSources", summaries},
                                    {"problems", Json::Array(problems.begin(), problems.end())},
                                    {"unknown", Json::Array(gaps.begin(), gaps.end())}}));
        print("\n");
    }

    void printText() const {
        std::vector<std::string> servers;
        servers.reserve(numServers.size());
        for (const auto& [role, count] : numServers) servers.push_back(countOf(count, roleName(role)));
        if (servers.empty()) servers.emplace_back("none");
        const std::string queues =
            fmt::format("{} to load, {} to drop", formatCount(numToLoad), formatCount(numToDrop));
        print(fmt::format("Source   {}\nServers  {}\nQueues   {}\n\n", printable(source), fmt::join(servers, ", "),
                          snapshot->loadQueues.hasData() ? queues : "unknown"));

        TextTable table({{"DATASOURCE"},
                         {"FROM (UTC)"},
                         {"UNTIL"},
                         {"SEGMENTS", kRight},
                         {"SIZE", kRight},
                         {"COPIES", kRight},
                         {"UNAVAILABLE", kRight},
                         {"UNDER-REPLICATED", kRight}});
        const auto shortfall = [&](int64_t count) { return knowsShortfall ? formatCount(count) : "?"; };
        for (const DataSourceSummary& each : dataSources) {
            table.add({each.name.str(), formatBriefTime(each.span.start), formatBriefTime(each.span.end),
                       formatCount(each.segments.numSegments), formatBytes(each.segments.numBytes),
                       formatCount(each.copies.numSegments), shortfall(each.numUnavailable),
                       shortfall(each.numUnderReplicated)});
        }
        table.printOr("No segments were found.");
        print("\n");
        for (const std::string& problem : problems) print("Problem: " + printable(problem) + "\n");
        if (!problems.empty()) print("\"hengectl doctor\" gives the evidence and the fixes.\n");
        for (const std::string& gap : gaps) print(printable(gap) + "\n");
        for (const std::string& cause : unreachable) print("Unreachable from here: " + printable(cause) + "\n");
        if (problems.empty() && gaps.empty() && unreachable.empty()) print("All is well.\n");
    }

    std::string source;
    std::shared_ptr<const ClusterSnapshot> snapshot;
    std::vector<DataSourceSummary> dataSources;
    std::vector<std::string> problems;
    std::vector<std::string> gaps;
    std::set<std::string> unreachable;
    bool knowsShortfall;
    std::map<ServerRole, int64_t> numServers;
    int64_t numToLoad = 0;
    int64_t numToDrop = 0;
};

}  // namespace

ExitCode showStatus(const Options& options) {
    const WatchScope scope{.dataSource = options.dataSourceName()};
    const Status status(*options.connect(scope), options, scope);
    options.isJson ? status.printJson() : status.printText();
    if (!status.problems.empty()) return ExitCode::kFoundProblem;
    return status.gaps.empty() ? ExitCode::kAllWell : ExitCode::kCouldNotWork;
}

ExitCode showServers(const Options& options) {
    const WatchScope scope{.hasUsedSegments = false, .hasLoadQueues = false};
    const auto snapshot = options.connect(scope)->snapshot();
    JsonListPrinter list;
    TextTable table({{"SERVER"},
                     {"ROLE"},
                     {"TIER"},
                     {"SEGMENTS", kRight},
                     {"SIZE", kRight},
                     {"CAPACITY", kRight},
                     {"FULL", kRight},
                     {"NOTE"}});
    for (const ServerState& server : snapshot->servers) {
        const Holding served = servedOf(server, options);
        options.isJson ? list.add(jsonOf(server, served)) : table.add(cellsOf(server, served));
    }
    options.isJson ? list.finish() : table.printOr("No server is running.");
    return noteGaps(*snapshot, scope);
}

ExitCode showSegments(const Options& options, bool wantsUnused) {
    const WatchScope scope{.hasLoadQueues = false, .dataSource = options.dataSourceName()};
    auto connection = options.connect(scope);
    const UnusedSegmentList unused =
        wantsUnused ? orThrow(listUnusedSegments(*connection, scope.dataSource, {})) : UnusedSegmentList();
    const auto snapshot = withUnusedSegments(*connection->snapshot(), unused.segments);
    connection.reset();
    JsonListPrinter list;
    TextTable table({{"SEGMENT"}, {"SIZE", kRight}, {"USAGE"}, {"COPIES", kRight}, {"SERVERS"}});
    for (const auto& chunk : snapshot->segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (options.includes(row.id.dataSource)) options.isJson ? list.add(jsonOf(row)) : table.add(cellsOf(row));
        }
    }
    options.isJson ? list.finish() : table.printOr("No segments were found.");
    const ExitCode code = noteGaps(*snapshot, scope);
    if (unused.gaps.empty()) return code;
    printNote(trimmed(unused.gaps));
    return ExitCode::kCouldNotWork;
}

}  // namespace henge
