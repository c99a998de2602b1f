#include <CLI/CLI.hpp>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/JsonNulls.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/JsonWriter.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/operations/metrics/LatencyCollector.h"
#include "core/operations/metrics/LatencyWords.h"

namespace henge {

namespace {

constexpr size_t kNumSlowestPrinted = 10;

struct LatencyArguments {
    /// By feed.
    std::array<std::vector<std::string>, kNumLatencyFeeds> places;
    std::string presentEmitters;

    std::vector<std::string>& of(LatencyFeed feed) { return places[static_cast<size_t>(feed)]; }
};

Json jsonOf(const LatencyFigures& figures, const LatencyReport& report) {
    const bool hasQueries = figures.numQueries > 0;
    return Json::Object{{"queries", figures.numQueries},
                        {"failed", orNull(report.feed != LatencyFeed::kPrometheus, figures.numFailed)},
                        {"p50", orNull(hasQueries, figures.p50)},
                        {"p95", orNull(hasQueries, figures.p95)},
                        {"p99", orNull(hasQueries, figures.p99)},
                        {"cacheHits", orNull(figures.hitRate().has_value(), figures.numHits)},
                        {"cacheMisses", orNull(figures.hitRate().has_value(), figures.numMisses)}};
}

Json jsonOf(const LatencyLine& line, const LatencyReport& report) {
    Json::Array points;
    for (const LatencyPoint& point : line.points)
        points.push_back(jsonOf(point.figures, report).set("start", formatTime(point.start)));
    Json json = jsonOf(line.overall, report);
    if (!line.name.empty()) json.set("name", line.name);
    return json.set("vantage", line.vantage ? Json(keyOf(*line.vantage)) : Json()).set("points", std::move(points));
}

Json jsonOf(const ReportedQuery& query, const LatencyReport&) {
    return Json::Object{{"endedAt", formatTime(query.endedAt)},
                        {"millis", query.millis},
                        {"failed", query.hasFailed},
                        {"server", query.server},
                        {"dataSource", query.dataSource},
                        {"type", query.type},
                        {"id", query.id},
                        {"native", orNull(!query.native.empty(), query.native)},
                        {"sql", orNull(!query.sql.empty(), query.sql)}};
}

void printJson(const LatencyReport& report) {
    const auto listOf = [&](const auto& items) {
        Json::Array list;
        for (const auto& item : items) list.push_back(jsonOf(item, report));
        return list;
    };
    print(indented(Json::Object{{"source", keyOf(report.feed)},
                                {"accuracy", keyOf(report.accuracy)},
                                {"interval", orNull(!report.span.isEmpty(), formatInterval(report.span))},
                                {"stepMillis", report.step},
                                {"total", jsonOf(report.total, report)},
                                {"servers", listOf(report.servers)},
                                {"dataSources", listOf(report.dataSources)},
                                {"slowest", listOf(report.slowest)}}) +
          "\n");
}

void printLines(const char* title, const std::vector<LatencyLine>& lines, const LatencyReport& report) {
    constexpr auto kRight = TextTable::Align::kRight;
    TextTable table({{title},
                     {"TIMES OF"},
                     {"QUERIES", kRight},
                     {"FAILED", kRight},
                     {"P50", kRight},
                     {"P95", kRight},
                     {"P99", kRight},
                     {"CACHE HITS", kRight}});
    for (const LatencyLine& line : lines) {
        const LatencyFigures& figures = line.overall;
        const auto time = [&](double millis) { return figures.numQueries > 0 ? formatDuration(millis) : "-"; };
        const std::optional<double> hitRate = figures.hitRate();
        table.add({line.name.empty() ? "all" : line.name, line.vantage ? asciiLower(titleOf(*line.vantage)) : "-",
                   formatCount(figures.numQueries),
                   report.feed == LatencyFeed::kPrometheus ? "-" : formatCount(figures.numFailed), time(figures.p50),
                   time(figures.p95), time(figures.p99), hitRate ? fmt::format("{:.0f}%", *hitRate * 100) : "-"});
    }
    print("\n");
    table.printOr("None.");
}

void printTables(const LatencyReport& report) {
    if (report.span.isEmpty()) return print("No queries.\n");
    print(fmt::format("{}, {} to {} UTC. Percentiles are {}.\n", titleOf(report.feed),
                      formatBriefTime(report.span.start), formatBriefTime(report.span.end), titleOf(report.accuracy)));
    std::vector dataSources{report.total};
    dataSources.insert(dataSources.end(), report.dataSources.begin(), report.dataSources.end());
    printLines("DATASOURCE", dataSources, report);
    printLines("SERVER", report.servers, report);
    TextTable table({{"SLOWEST", TextTable::Align::kRight}, {"ENDED"}, {"DATASOURCE"}, {"TYPE"}, {"ID"}});
    for (size_t index = 0; index < std::min(report.slowest.size(), kNumSlowestPrinted); ++index) {
        const ReportedQuery& query = report.slowest[index];
        table.add({formatDuration(static_cast<double>(query.millis)), formatTime(query.endedAt), query.dataSource,
                   query.type + (query.hasFailed ? ", failed" : ""), query.id});
    }
    print("\n");
    table.printOr("This source does not list single queries.");
}

ExitCode showLatency(LatencyArguments arguments, const Options& options) {
    std::vector<LatencySource> sources;
    for (const LatencyFeed feed : kLatencyFeeds) {
        for (const std::string& place : arguments.of(feed)) sources.push_back(orThrow(parseLatencySource(feed, place)));
    }
    if (sources.empty()) fail(ErrorCode::kInvalidInput, "Name request logs, or give --receive or --prometheus.");
    if (options.dataSource) fail(ErrorCode::kInvalidInput, "This lists every datasource; leave out --datasource.");
    const bool isLive = sources.size() > arguments.of(LatencyFeed::kRequestLog).size();
    if (isLive) holdStopSignals();

    LatencyCollector collector(options.cluster ? std::make_shared<ClusterRoute>(*options.cluster) : nullptr);
    collector.setSources(sources);
    collector.waitUntilSettled();
    for (const LatencySourceStatus& status : collector.statuses()) {
        if (!status.isWorking && !status.problem.empty()) fail(ErrorCode::kUnavailable, "{}", status.problem);
        if (status.source.feed != LatencyFeed::kEmitter) continue;
        printNote("Add these lines to Druid's common.runtime.properties:");
        fmt::print(stderr, "{}", emitterSettingsFor(status.source, arguments.presentEmitters));
    }
    if (isLive) {
        printNote("Collecting until Ctrl+C.");
        waitForStopSignal();
    }
    const LatencyReport report = collector.store().report();
    options.isJson ? printJson(report) : printTables(report);
    flushOutput();
    for (const LatencySourceStatus& status : collector.statuses()) {
        if (!status.problem.empty()) printNote(fmt::format("{}. {}", status.progress, status.problem));
    }
    return ExitCode::kAllWell;
}

}  // namespace

void addLatencyCommand(CommandLine& commandLine) {
    const auto arguments = std::make_shared<LatencyArguments>();
    CLI::App* command = commandLine.add("latency", "Show percentiles of query times, and the slowest queries",
                                        [=](const Options& options) { return showLatency(*arguments, options); });
    command->add_option("LOG", arguments->of(LatencyFeed::kRequestLog), "Request logs, or folders of them")
        ->type_name("");
    command->add_option("--prometheus", arguments->of(LatencyFeed::kPrometheus), "Scrape this endpoint until Ctrl+C")
        ->type_name("URL")
        ->allow_extra_args(false);
    CLI::Option* receive =
        command
            ->add_option("--receive", arguments->of(LatencyFeed::kEmitter), "Listen for the HTTP emitter until Ctrl+C")
            ->type_name("[HOST:]PORT")
            ->allow_extra_args(false);
    command
        ->add_option("--beside", arguments->presentEmitters,
                     "The cluster's present druid.emitter, for the lines to paste")
        ->type_name("EMITTER")
        ->needs(receive);
}

}  // namespace henge
