#include <CLI/CLI.hpp>
#include <iostream>
#include <iterator>
#include <thread>

#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/QueryOutput.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

namespace {

struct QueryOptions {
    std::string file;
    std::vector<std::string> segmentPaths;
    std::optional<std::string> server;
    bool wantsReplicas = false;
    bool wantsTiming = false;
};

/// So that Ctrl+C also cancels the query on the server.
std::stop_token stopOnSignal() {
    holdStopSignals();
    std::stop_source source;
    std::thread([source]() mutable {
        waitForStopSignal();
        source.request_stop();
    }).detach();
    return source.get_token();
}

QueryTarget chooseTarget(const Connection& connection, const Options& options, const QueryOptions& query) {
    for (const QueryTarget& target : connection.queryTargets()) {
        if (query.server ? target.server.str() == *query.server
                         : !options.cluster || target.role == ServerRole::kBroker)
            return target;
    }
    if (!query.server) fail(ErrorCode::kUnavailable, "No Broker is running; --server can name a Historical instead.");
    fail(ErrorCode::kInvalidInput, "No Broker or Historical is named \"{}\"; \"hengectl servers\" lists them.",
         *query.server);
}

Result<QueryAnswer> answerOf(const std::string& text, const Options& options, const QueryOptions& query) {
    if (!query.segmentPaths.empty()) return queryFiles({query.segmentPaths.begin(), query.segmentPaths.end()}, text);
    const std::stop_token stop = options.cluster ? stopOnSignal() : std::stop_token();
    const auto connection = options.connect(WatchScope::serversOnly());
    return connection->runQuery(text, chooseTarget(*connection, options, query), stop,
                                options.isJson ? SqlFormat::kAsTyped : SqlFormat::kForTable);
}

ExitCode showComparison(const std::string& text, const Options& options) {
    const std::stop_token stop = stopOnSignal();
    const auto connection = options.connect({.hasUsedSegments = false, .hasLoadQueues = false});
    const ReplicaComparison comparison = orThrow(compareReplicas(*connection, text, stop));
    printComparison(comparison, options.isJson);
    if (comparison.count(SegmentReplicas::Verdict::kDiffers) > 0) return ExitCode::kFoundProblem;
    return comparison.count(SegmentReplicas::Verdict::kFailed) > 0 ? ExitCode::kCouldNotWork : ExitCode::kAllWell;
}

void checkOptions(const Options& options, const QueryOptions& query) {
    const auto refuseIf = [](bool isWrong, std::string_view reason) {
        if (isWrong) fail(ErrorCode::kInvalidInput, "{}", reason);
    };
    refuseIf(!query.segmentPaths.empty() && options.cluster, "Give either --segment or a cluster, not both.");
    refuseIf(options.dataSource.has_value(), "A query names its own datasource; leave out --datasource.");
    refuseIf(query.wantsReplicas && !options.cluster, "--replicas needs a cluster.");
    refuseIf(query.wantsTiming && options.cluster,
             "Only the embedded node tells its timing; --replicas times each copy in a cluster.");
}

ExitCode showAnswer(const Options& options, const QueryOptions& query) {
    checkOptions(options, query);
    const std::string text =
        query.file == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : readFile(query.file);
    parseTypedQuery(text);  // A typing error need not wait for a connection.
    if (query.wantsReplicas) return showComparison(text, options);
    const QueryAnswer answer = orThrow(answerOf(text, options, query));
    if (query.wantsTiming) {
        printProfile(answer.profile.value_or(QueryProfile()), options.isJson);
    } else if (options.isJson) {
        print(trimmed(answer.json));
        print("\n");
    } else {
        const ResultTable result = orThrow(tabulate(text, answer.json));
        printTable(result);
        flushOutput();
        printNote(fmt::format("{} in {}.", countOf(std::ssize(result.rows), "row"), formatDuration(answer.millis)));
        if (answer.reads) printNote("It read " + describeReads(*answer.reads) + ".");
    }
    return ExitCode::kAllWell;
}

}  // namespace

void addQueryCommand(CommandLine& commandLine) {
    const auto query = std::make_shared<QueryOptions>();
    CLI::App* command = commandLine.add("query", "Run a native query, or SQL on a Broker",
                                        [query](const Options& options) { return showAnswer(options, *query); });
    command->add_option("QUERY", query->file, "A file of JSON or SQL, or - for standard input")
        ->type_name("")
        ->required();
    CLI::Option* segment =
        command
            ->add_option("--segment", query->segmentPaths, "Answer from these files, with no server; may be repeated")
            ->type_name("ZIP_OR_DIR")
            ->allow_extra_args(false);
    CLI::Option* server = command->add_option("--server", query->server, "Ask this Historical or Broker")
                              ->type_name("HOST:PORT")
                              ->excludes(segment);
    command
        ->add_flag("--replicas", query->wantsReplicas, "Run it on each copy of each segment, and compare the answers")
        ->excludes(segment, server);
    command
        ->add_flag("--timing", query->wantsTiming,
                   "Print the embedded node's time by stage and segment, in place of the answer")
        ->excludes(segment);
}

}  // namespace henge
