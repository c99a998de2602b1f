#include <algorithm>
#include <iostream>
#include <iterator>
#include <thread>

#include "app/hengectl/Commands.h"
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/JsonParser.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/ResultTable.h"

namespace henge {

namespace {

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

QueryTarget chooseTarget(const Connection& connection, const Options& options) {
    for (const QueryTarget& target : connection.queryTargets()) {
        if (options.server ? target.server.str() == *options.server
                           : !options.cluster || target.role == ServerRole::kBroker) {
            return target;
        }
    }
    if (!options.server) fail(ErrorCode::kUnavailable, "No Broker is running; --server can name a Historical instead.");
    fail(ErrorCode::kInvalidInput, "No Broker or Historical is named \"{}\"; \"hengectl servers\" lists them.",
         *options.server);
}

Result<QueryAnswer> answerOf(const std::string& text, const Options& options) {
    if (!options.segmentPaths.empty())
        return queryFiles({options.segmentPaths.begin(), options.segmentPaths.end()}, text);
    parseTypedJson(text);  // A typing error need not wait for a connection.
    const std::stop_token stop = options.cluster ? stopOnSignal() : std::stop_token();
    const auto connection = options.connect(WatchScope::serversOnly());
    return connection->runQuery(text, chooseTarget(*connection, options), stop);
}

void printTable(const ResultTable& result) {
    std::vector<TextTable::Column> columns;
    for (size_t i = 0; i < result.columns.size(); ++i) {
        const bool isNumeric = i != result.timeColumn &&
                               std::ranges::any_of(result.rows, [&](const auto& row) { return row[i].isNumber(); });
        columns.push_back({result.columns[i], isNumeric ? TextTable::Align::kRight : TextTable::Align::kLeft});
    }
    TextTable table(columns);
    std::vector<std::string> cells(columns.size());
    for (const std::vector<Json>& row : result.rows) {
        for (size_t i = 0; i < row.size(); ++i) {
            const bool isTime = i == result.timeColumn && row[i].isInteger();
            cells[i] = isTime ? formatTime(row[i].asInteger()) : row[i].isString() ? row[i].asString() : row[i].dump();
        }
        table.add(cells);
    }
    table.printOr("No rows.");
}

}  // namespace

ExitCode showQueryAnswer(const Options& options) {
    const std::string text = options.queryFile == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {})
                                                      : readFile(options.queryFile);
    const QueryAnswer answer = orThrow(answerOf(text, options));
    if (options.isJson) {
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

}  // namespace henge
