#include <absl/strings/str_join.h>
#include <CLI/CLI.hpp>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/DiagnosisJson.h"

#include "app/hengectl/Output.h"
#include "app/hengectl/actions/CommandText.h"
#include "core/base/JsonWriter.h"
#include "core/base/TypedTime.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

/// A failing load is in the queue only briefly, and these commands look for seconds at most.
constexpr Millis kCloseWatch = 50;

struct ExplainArguments {
    std::vector<std::string> words;
    std::string zone = "UTC";
    bool isProbe = false;
};

std::string commandOf(const Offer& offer) {
    if (const auto* action = std::get_if<Action>(&offer.what)) return commandFor(*action);
    if (const auto* rules = std::get_if<EditRules>(&offer.what))
        return "hengectl rules --datasource " + shellQuoted(rules->dataSource.str());
    const auto& other = std::get<ExplainSegment>(offer.what);
    return fmt::format("hengectl explain {}{}", other.isProbe ? "--probe " : "", shellQuoted(other.segment.str()));
}

/// Offers as commands for the same cluster.
OfferText commandsFor(const Options& options) {
    if (options.recording) {
        const std::string source =
            " --recording " + shellQuoted(*options.recording) + " --at " + formatTime(options.clock());
        return [source](const Offer& offer) { return commandOf(offer) + source; };
    }
    return [connection = options.connectionArguments()](const Offer& offer) { return commandOf(offer) + connection; };
}

ExitCode exitCodeOf(std::optional<bool> isHealthy) {
    return !isHealthy ? ExitCode::kCouldNotWork : *isHealthy ? ExitCode::kAllWell : ExitCode::kFoundProblem;
}

ExitCode showExplanation(const Options& options, const ExplainArguments& arguments) {
    const Probe probe = arguments.isProbe ? Probe::kRepeatOrder : Probe::kNone;
    const OfferText commands = commandsFor(options);
    // The explanation fetches the segments of its own datasource.
    const WatchScope scope{.hasInventories = false, .hasUsedSegments = false, .queuePollPeriod = kCloseWatch};
    const std::string text = absl::StrJoin(arguments.words, " ");
    if (!readingsOfSegmentId(text).empty() || (!options.dataSource && arguments.words.size() == 1)) {
        if (readingsOfSegmentId(text).empty() && text.find("Z_") == std::string::npos)
            fail(ErrorCode::kInvalidInput,
                 "Give a segment id, or a datasource and a time, as in \"hengectl explain sales yesterday\".");
        const Explanation explanation = orThrow(explainSegment(*options.connect(scope), text, probe, {}));
        print(options.isJson ? indented(jsonOf(explanation, commands)) + "\n" : reportOf(explanation, commands));
        return exitCodeOf(explanation.isHealthy);
    }

    const Name dataSource(options.dataSource.value_or(arguments.words.front()));
    const TimeZone zone = parseTypedZone(arguments.zone);
    const Interval interval =
        parseTypedRange(options.dataSource ? text : text.substr(dataSource.str().size() + 1), zone, options.clock());
    const RangeExplanation range = orThrow(explainRange(*options.connect(scope), dataSource, interval, probe, {}));
    print(options.isJson ? indented(jsonOf(range, commands)) + "\n" : reportOf(range, zone, arguments.zone, commands));
    return exitCodeOf(range.isHealthy);
}

ExitCode showFindings(const Options& options) {
    const auto connection = options.connect({.dataSource = options.dataSourceName(), .queuePollPeriod = kCloseWatch});
    options.requireKnownDataSource(*connection->snapshot());
    const std::vector<Finding> findings = orThrow(watchAndConsultDoctor(*connection, options.dataSourceName(), {}));
    const Finding::Severity worst = findings.empty() ? Finding::Severity::kNote : findings.front().severity;
    const std::optional<bool> isHealthy =
        worst == Finding::Severity::kUnknown ? std::nullopt : std::optional(worst == Finding::Severity::kNote);
    if (options.isJson) {
        Json::Array list;
        for (const Finding& finding : findings) list.push_back(jsonOf(finding, commandsFor(options)));
        print(
            indented(Json::Object{{"healthy", isHealthy ? Json(*isHealthy) : Json()}, {"findings", std::move(list)}}) +
            "\n");
    } else {
        print(reportOf(findings, commandsFor(options)));
    }
    return exitCodeOf(isHealthy);
}

}  // namespace

void addDiagnosisCommands(CommandLine& commandLine) {
    const auto arguments = std::make_shared<ExplainArguments>();
    CLI::App* explain =
        commandLine.add("explain", "Say why a segment, or a datasource at some time, is missing from queries",
                        [arguments](const Options& options) { return showExplanation(options, *arguments); });

    explain->add_option("WHAT", arguments->words, "A segment id; or a datasource and a time, such as: sales yesterday")
        ->type_name("")
        ->required();
    explain->add_option("--time-zone", arguments->zone, "The zone of that time: UTC, local, Europe/Oslo, +05:30")
        ->type_name("ZONE")
        ->capture_default_str();
    explain->add_flag(
        "--probe", arguments->isProbe,
        "Repeat the Coordinator's order for a load that seems to fail, to learn why. At worst it then succeeds");
    commandLine.add("doctor", "List all that is wrong, by root cause and the most harmful first", showFindings);
}

}  // namespace henge
