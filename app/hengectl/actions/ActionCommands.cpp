#include <CLI/CLI.hpp>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/actions/ActionRun.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/diagnosis/forecast/TypedRules.h"

namespace henge {

namespace {

struct Arguments : ActionFlags {
    /// Segments' ids, paths or servers.
    std::vector<std::string> subjects;
    std::optional<std::string> server;
    std::optional<std::string> interval;
    std::string timeZone = "UTC";
    std::string rules;
    std::optional<std::string> basedOn;
    bool isCancel = false;
    int64_t number = 0;
    int64_t limit = INT64_MAX;
};

/// Plans read the metadata that concerns them themselves.
constexpr WatchScope kCopiesOnly{.hasUsedSegments = false};

std::string readArgument(const std::string& path) { return readFile(path == "-" ? "/dev/stdin" : path); }

/// "-" stands for the lines of standard input.
std::vector<SegmentId> segmentsOf(const ActionRun& run, const Options& options, const Arguments& arguments) {
    std::vector<std::string> texts;
    for (const std::string& subject : arguments.subjects) {
        std::string lines = subject == "-" ? readArgument(subject) : subject;
        if (lines.starts_with("\xEF\xBB\xBF")) lines.erase(0, 3);
        for (const std::string_view line : split(lines, '\n')) {
            if (subject != "-" || !(trimmed(line).empty() || line.starts_with('#'))) texts.emplace_back(line);
        }
    }
    std::vector<SegmentId> ids = orThrow(run.path().identify(texts, {}));
    for (const SegmentId& id : ids) {
        if (!options.includes(id.dataSource))
            fail(ErrorCode::kInvalidInput, "{} is not of \"{}\".", id.str(), *options.dataSource);
    }
    return ids;
}

Name serverOf(const Arguments& arguments) {
    // An unset shell variable must not quietly mean every server.
    if (arguments.server && trimmed(*arguments.server).empty()) fail(ErrorCode::kInvalidInput, "--server is empty.");
    return Name(trimmed(arguments.server.value_or("")));
}

void requireCluster(const Options& options) {
    if (!options.cluster)
        fail(ErrorCode::kInvalidInput, "This command needs a cluster; give --zk, --url or --profile.");
}

void refuseDataSource(const Options& options) {
    if (options.dataSource)
        fail(ErrorCode::kInvalidInput, "This command cannot be limited to a datasource; leave out --datasource.");
}

ExitCode load(const Options& options, const Arguments& arguments) {
    if (options.cluster.has_value() != arguments.server.has_value())
        fail(
            ErrorCode::kInvalidInput,
            "Give --zk and --server to load on a cluster's Historical, or neither to load files on the embedded node.");
    if (!options.cluster) refuseDataSource(options);
    ActionRun run(options, arguments, kCopiesOnly);
    if (!options.cluster) return run.run(LoadSegments{.files = arguments.subjects});
    return run.run(LoadSegments{segmentsOf(run, options, arguments), serverOf(arguments)});
}

ExitCode drop(const Options& options, const Arguments& arguments) {
    if (arguments.server) requireCluster(options);
    ActionRun run(options, arguments, kCopiesOnly);
    return run.run(DropSegments{segmentsOf(run, options, arguments), serverOf(arguments)});
}

ExitCode mark(const Options& options, const Arguments& arguments, bool isUsed) {
    requireCluster(options);
    MarkSegments mark{options.dataSourceName().value_or(Name()), isUsed};
    if (arguments.interval) {
        if (!options.dataSource) fail(ErrorCode::kInvalidInput, "--interval needs --datasource.");
        mark.interval = parseTypedRange(*arguments.interval, parseTypedZone(arguments.timeZone), now());
    } else if (arguments.subjects.empty()) {
        fail(ErrorCode::kInvalidInput, "Name segments, or give --datasource and --interval.");
    }
    ActionRun run(options, arguments, {.hasUsedSegments = false, .hasLoadQueues = false});
    mark.segments = segmentsOf(run, options, arguments);
    return run.run(mark);
}

Json rulesIn(const std::string& argument) {
    const bool isInline = trimmed(argument).starts_with('[') || trimmed(argument).starts_with('{');
    const std::string text = isInline ? argument : readArgument(argument);
    const Result<Json> rules = attempt([&] { return jsonOf(parseTypedRules(text)); });
    if (!rules) fail(rules.error().code, "{}{}", isInline ? "" : argument + ": ", rules.error().message);
    return *rules;
}

/// Only the defaults, whose name usually begins so, concern other datasources.
WatchScope scopeOfRules(Name dataSource) {
    return {.dataSource = dataSource.str().starts_with('_') ? std::nullopt : std::optional(dataSource)};
}

ExitCode setRules(const Options& options, const Arguments& arguments) {
    requireCluster(options);
    if (!options.dataSource)
        fail(ErrorCode::kInvalidInput, "Give --datasource; the default rules are those of _default.");
    SaveRules save{Name(*options.dataSource), rulesIn(arguments.rules)};
    if (arguments.basedOn) save.basedOn = rulesIn(*arguments.basedOn);
    return ActionRun(options, arguments, scopeOfRules(save.dataSource)).run(save);
}

ExitCode drain(const Options& options, const Arguments& arguments) {
    requireCluster(options);
    refuseDataSource(options);
    DrainServers drain{.isCancel = arguments.isCancel};
    for (const std::string& subject : arguments.subjects) {
        for (const std::string_view server : split(subject, ',')) drain.servers.emplace_back(trimmed(server));
    }
    return ActionRun(options, arguments, arguments.isCancel ? WatchScope::serversOnly() : WatchScope()).run(drain);
}

ExitCode pause(const Options& options, const Arguments& arguments, bool isPaused) {
    requireCluster(options);
    refuseDataSource(options);
    return ActionRun(options, arguments, WatchScope::serversOnly()).run(PauseCoordination{isPaused});
}

ExitCode undo(const Options& options, const Arguments& arguments) {
    refuseDataSource(options);
    // If it cannot be read, planning says why.
    const Change change =
        attempt([&] { return ActionPath::logIn(userDataFolder()).changeOf(arguments.number); }).value_or(Change());
    WatchScope scope = std::holds_alternative<DrainServers>(change) ? WatchScope() : kCopiesOnly;
    if (const auto* rules = std::get_if<RuleChange>(&change)) scope = scopeOfRules(rules->save.dataSource);
    return ActionRun(options, arguments, scope).undo(arguments.number);
}

void addFlags(CLI::App& command, ActionFlags& flags) {
    command.add_flag("--yes", flags.isConfirmed, "Do it. Without this, only the plan is printed");
    command.add_flag("--dry-run", flags.isDryRun, "Print the plan and exit 0, even with --yes");
    command.add_option("--comment", flags.comment, "Why, for Druid's audit log and the local one")->type_name("TEXT");
    command.add_option("--accept-loss", flags.acceptedLoss, "Confirm a plan that removes last copies or hides data")
        ->type_name("COUNT@CLUSTER");
}

}  // namespace

void addActionCommands(CommandLine& commandLine) {
    const auto arguments = std::make_shared<Arguments>();
    const auto add = [&](const char* name, const char* description, auto run, auto... more) {
        CLI::App* command = commandLine.add(name, description,
                                            [=](const Options& options) { return run(options, *arguments, more...); });
        addFlags(*command, *arguments);
        return command;
    };
    const auto addSegments = [&](CLI::App* command, const char* description) {
        command->add_option("SEGMENT,--segment", arguments->subjects, description)->type_name("");
    };
    const char* const ids = "Segments' ids, or - for one on each line of standard input";

    CLI::App* command = add("load", "Order a Historical to load segments, or load files on the embedded node", load);
    addSegments(command, "Segments' ids; or, without --zk, their zips, folders or descriptors");
    command->add_option("--server", arguments->server, "The Historical")->type_name("HOST:PORT");

    command = add("drop", "Order Historicals, or the embedded node, to drop segments", drop);
    addSegments(command, ids);
    command->add_option("--server", arguments->server, "Only from this Historical")->type_name("HOST:PORT");

    for (const bool isUsed : {true, false}) {
        command = isUsed ? add("mark-used", "Mark segments used, so that the Coordinator loads them", mark, true)
                         : add("mark-unused", "Mark segments unused, so that the Coordinator drops them", mark, false);
        addSegments(command, ids);
        CLI::Option* interval =
            command
                ->add_option("--interval", arguments->interval,
                             "Those wholly inside, such as 2024-03, yesterday or 2024-03-01/2024-03-05")
                ->type_name("WHEN");
        command->add_option("--time-zone", arguments->timeZone, "Of the interval")
            ->type_name("ZONE")
            ->capture_default_str()
            ->needs(interval);
    }

    command = add("set-rules", "Replace the retention rules of --datasource", setRules);
    command->add_option("RULES", arguments->rules, "A JSON file, - for standard input, or the JSON itself")
        ->type_name("")
        ->required();
    command
        ->add_option("--based-on", arguments->basedOn, "The rules as you read them; refuse if they have changed since")
        ->type_name("RULES");

    command = add("drain", "Move every segment off Historicals, and wait until they are safe to terminate", drain);
    command->add_option("SERVER", arguments->subjects, "Each as HOST:PORT")->type_name("")->required();
    CLI::Option* cancel = command->add_flag("--cancel", arguments->isCancel, "Stop draining them");
    CLI::Option* noWait = command->add_flag("--no-wait", arguments->skipsWait, "Exit once the drain has begun");
    command
        ->add_option("--timeout", arguments->maxWaitSeconds, "Exit 1 if they are not safe by then; the drain goes on")
        ->type_name("SECONDS")
        ->check(CLI::Range(0, INT32_MAX).description(""))
        ->excludes(cancel, noWait);

    add("pause", "Stop the Coordinator from loading, dropping and moving segments", pause, true);
    add("resume", "End a pause", pause, false);

    commandLine
        .add("log", "List the actions done from this account; with --zk, on that cluster",
             [=](const Options& options) { return showLog(options, arguments->limit); })
        ->add_option("--last", arguments->limit, "Only this many")
        ->type_name("COUNT")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    add("undo", "Revert what a logged action changed", undo)
        ->add_option("NUMBER", arguments->number, "As the log shows it")
        ->type_name("")
        ->required();
}

}  // namespace henge
