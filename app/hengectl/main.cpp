#include <CLI/CLI.hpp>

#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "core/base/Platform.h"
#include "core/operations/profiles/ProfileStore.h"

namespace henge {

CLI::App* CommandLine::add(const char* name, const char* description, const Command& run) {
    return app_.add_subcommand(name, description)
        ->footer("\"hengectl --help\" lists the options of all commands, such as --zk and --json.")
        ->callback([this, run] { chosen_ = run; });
}

namespace {

/// The options that name a cluster.
class AddressOptions {
public:
    explicit AddressOptions(CLI::App& app) {
        add(app, "profile", "NAME", "A saved profile, in place of the options below");
        for (const AddressSetting& each : kAddressSettings) add(app, each.name, each.valueName, each.description);
    }

    std::optional<ClusterAddress> read() const {
        std::map<std::string, std::vector<std::string>> given;
        for (const auto& [name, option] : options_) {
            if (*option) given[name] = option->results();
        }
        return addressFromOptions(given);
    }

private:
    void add(CLI::App& app, const std::string& name, const char* valueName, const std::string& description) {
        options_[name] = app.add_option("--" + name)
                             ->description(description)
                             ->type_name(valueName)
                             ->take_all()
                             ->group("Connecting");
    }

    std::map<std::string, const CLI::Option*> options_;
};

void checkUseOfRecording(const std::string& command, const Options& options) {
    constexpr std::array kReaders{"status", "servers", "segments", "queues", "explain", "doctor", "rules", "preview"};
    if (options.cluster) fail(ErrorCode::kInvalidInput, "Give either --recording or a cluster, not both.");
    if (std::ranges::count(kReaders, command) == 0)
        fail(ErrorCode::kNotAllowed, "A recording cannot be changed or queried, so {} takes no --recording.", command);
}

ExitCode runCommandLine(int argc, char** argv) {
    Options options;
    CLI::App app(
        "Shows and explains a Druid cluster, or if none is named the embedded node. It changes nothing without --yes.",
        "hengectl");
    app.footer(
        "Exit status: 0 when all is well, 1 when it found a problem in the cluster, 2 when it could not do its job.");
    app.set_version_flag("--version", fmt::format("hengectl {}", productVersion()));
    app.fallthrough()->require_subcommand(0, 1);
    const AddressOptions address(app);
    app.add_option("--datasource", options.dataSource, "Show only this datasource")->type_name("NAME");
    CLI::Option* recording =
        app.add_option("--recording", options.recording, "Read this recording in place of a cluster")
            ->type_name("FILE");
    app.add_option("--at", options.moment, "The recording's moment, in UTC: 14:03:27, +90s, -5m, start; else its end")
        ->type_name("TIME")
        ->needs(recording);
    app.add_flag("--json", options.isJson, "Print JSON in place of a table");

    CommandLine commandLine(app);
    commandLine.add("status", "Summarise servers, queues and datasources, and name what is wrong", showStatus);
    commandLine.add("servers", "List the servers, and how full each Historical is", showServers);
    bool wantsUnused = false;
    commandLine
        .add("segments", "List every used or served segment, and who serves it",
             [&](const Options& given) { return showSegments(given, wantsUnused); })
        ->add_flag("--unused", wantsUnused, "Also list those that are marked unused");
    addDiagnosisCommands(commandLine);
    addForecastCommands(commandLine);
    addActionCommands(commandLine);
    addCacheCommands(commandLine);
    addAuditCommand(commandLine);
    addConnectionCommands(commandLine);
    addRecordCommand(commandLine);
    addLatencyCommand(commandLine);
    addQueryCommand(commandLine);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return ExitCode::kAllWell;
    } catch (const CLI::ParseError& error) {
        fail(ErrorCode::kInvalidInput, "{}. See \"hengectl --help\".", error.what());
    }
    if (!commandLine.chosen())
        fail(ErrorCode::kInvalidInput, "Name a command, such as status, doctor or explain. See \"hengectl --help\".");
    options.cluster = address.read();
    if (options.recording) checkUseOfRecording(app.get_subcommands().front()->get_name(), options);

    // An unset shell variable must not quietly select every datasource.
    if (options.dataSource == "") fail(ErrorCode::kInvalidInput, "--datasource is empty.");

    const ExitCode code = commandLine.chosen()(options);
    flushOutput();
    return code;
}

}  // namespace

}  // namespace henge

int main(int argc, char** argv) {
    using namespace henge;
    prepareProcess();
    const Result<ExitCode> code = attempt([&] { return runCommandLine(argc, argv); });
    if (!code && code.error().code != ErrorCode::kCancelled) printNote(code.error().message);
    return static_cast<int>(code.value_or(ExitCode::kCouldNotWork));
}
