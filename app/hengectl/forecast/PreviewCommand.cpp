#include "app/hengectl/forecast/PreviewCommand.h"

#include <iostream>

#include "app/hengectl/Output.h"
#include "app/hengectl/forecast/ForecastOutput.h"
#include "core/base/Files.h"
#include "core/base/JsonWriter.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "core/diagnosis/forecast/TypedScenario.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

void checkChoice(const Options& options, bool isForDefaults) {
    if (isForDefaults && options.dataSource)
        fail(ErrorCode::kInvalidInput, "Give either --datasource or --defaults, not both.");
    if (!options.cluster && !options.recording)
        fail(ErrorCode::kInvalidInput, "The embedded node has no rules. Name a cluster with --zk, --url or --profile.");
}

std::optional<std::vector<Rule>> readRules(const Options& options, const PreviewArguments& arguments) {
    if (!arguments.rulesFile) {
        if (arguments.isForDefaults) fail(ErrorCode::kInvalidInput, "--defaults needs a file of rules.");
        return std::nullopt;
    }
    if (!options.dataSource && !arguments.isForDefaults)
        fail(ErrorCode::kInvalidInput, "Say whose rules these are, with --datasource NAME or --defaults.");
    const std::string& file = *arguments.rulesFile;
    const std::string text = file == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : readFile(file);
    Result<std::vector<Rule>> rules = attempt([&] { return parseTypedRules(text); });
    if (!rules) fail(rules.error().code, "{}: {}", file == "-" ? "Standard input" : file, rules.error().message);
    return std::move(*rules);
}

Scenario whatIfsOf(const Options& options, const PreviewArguments& arguments) {
    Scenario scenario;
    for (const std::string& server : arguments.lost) scenario.lost.emplace_back(server);
    for (const std::string& server : arguments.drained) scenario.drained.emplace_back(server);
    for (const std::string& text : arguments.added) scenario.added.push_back(parseAddedServers(text));
    if (arguments.date) scenario.date = parseComingDate(*arguments.date, options.clock());
    return scenario;
}

void requireSegments(const ClusterSnapshot& snapshot, Name dataSource) {
    if (const auto problem = describeIfEmpty(dataSource, snapshot)) fail(ErrorCode::kInvalidInput, "{}", *problem);
}

}  // namespace

ExitCode showPreview(const Options& options, const PreviewArguments& arguments) {
    checkChoice(options, arguments.isForDefaults);
    const std::optional<std::vector<Rule>> rules = readRules(options, arguments);
    Scenario scenario = whatIfsOf(options, arguments);
    // Every datasource competes for the same room.
    const auto connection = options.connect({.hasLoadQueues = false});
    Result<Forecast> result;
    orThrow(investigate(*connection, 0, {}, [&](Inquiry& inquiry) {
        const RuleBook* book = inquiry.rules();
        if (rules && book) scenario.rules = {{options.dataSourceName().value_or(book->defaultsKey), *rules}};
        result = forecast(inquiry, scenario);
    }));
    Forecast outcome = orThrow(std::move(result));
    if (options.dataSource && !rules) {
        requireSegments(*connection->snapshot(), *options.dataSourceName());
        outcome.keepOnly(*options.dataSourceName());
    }
    options.isJson ? printAsJson(outcome) : printAsText(outcome, arguments.listsIds);
    if (!outcome.losses.empty() || !outcome.fits()) return ExitCode::kFoundProblem;
    return outcome.unknowns.empty() ? ExitCode::kAllWell : ExitCode::kCouldNotWork;
}

ExitCode showRules(const Options& options, bool isForDefaults) {
    checkChoice(options, isForDefaults);
    Result<RuleBook> read;
    orThrow(investigate(*options.connect(WatchScope::serversOnly()), 0, {},
                        [&](Inquiry& inquiry) { read = rulesOf(inquiry); }));
    const RuleBook book = orThrow(std::move(read));
    if (!options.dataSource && !isForDefaults) {
        Json all = Json::Object();
        for (const auto& [dataSource, rules] : book.byDataSource) all.set(dataSource.str(), jsonOf(rules));
        print(indented(all) + "\n");
        return ExitCode::kAllWell;
    }
    const std::vector<Rule>& rules = book.of(options.dataSourceName().value_or(book.defaultsKey));
    print(formatRules(jsonOf(rules)));
    if (rules.empty() && options.dataSource)
        printNote(fmt::format("\"{}\" has no rules of its own, so the defaults apply.", *options.dataSource));
    return ExitCode::kAllWell;
}

}  // namespace henge
