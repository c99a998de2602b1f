#include <CLI/CLI.hpp>

#include "app/hengectl/CommandLine.h"
#include "app/hengectl/forecast/PreviewCommand.h"
#include "app/hengectl/forecast/QueuesCommand.h"

namespace henge {

namespace {

void addQueues(CommandLine& commandLine) {
    const auto arguments = std::make_shared<QueuesArguments>();
    CLI::App* command =
        commandLine.add("queues", "List the loads and drops that are waiting or under way",
                        [arguments](const Options& options) { return showQueues(options, *arguments); });
    command->add_option("--watch", arguments->numSeconds, "Watch first, to see ages, attempts and rates")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, 3600).description(""));
    command->add_flag("--by-server", arguments->isByServer, "List only each server's totals, rate and time left");
}

void addPreview(CommandLine& commandLine) {
    const auto arguments = std::make_shared<PreviewArguments>();
    CLI::App* command =
        commandLine.add("preview", "Tell what other rules, other servers or a later date would do",
                        [arguments](const Options& options) { return showPreview(options, *arguments); });
    command
        ->add_option("RULES,--rules", arguments->rulesFile,
                     "New rules for --datasource: a JSON file, or - for standard input")
        ->type_name("FILE");
    command->add_flag("--defaults", arguments->isForDefaults, "The rules replace the cluster's defaults");
    const auto addList = [&](const char* name, std::vector<std::string>& values, const char* type,
                             const char* description) {
        command->add_option(name, values, description)->type_name(type)->allow_extra_args(false)->delimiter(',');
    };
    addList("--lose", arguments->lost, "HOST:PORT", "This Historical dies; may be repeated");
    addList("--drain", arguments->drained, "HOST:PORT", "This Historical is decommissioned; may be repeated");
    addList("--add", arguments->added, "TIER[:COUNT[:SIZE]]",
            "Servers join, as large as the tier's largest unless told");
    command->add_option("--at", arguments->date, "Time passes until then: 2031-01-31 (UTC), or \"in 3 months\"")
        ->type_name("DATE");
    command->add_flag("--ids", arguments->listsIds, "List the segments too, as --json always does");
}

void addRules(CommandLine& commandLine) {
    const auto isForDefaults = std::make_shared<bool>();
    commandLine
        .add("rules", "Print the rules of --datasource as JSON, ready to edit",
             [isForDefaults](const Options& options) { return showRules(options, *isForDefaults); })
        ->add_flag("--defaults", *isForDefaults, "Print the cluster's defaults");
}

}  // namespace

void addForecastCommands(CommandLine& commandLine) {
    addQueues(commandLine);
    addRules(commandLine);
    addPreview(commandLine);
}

}  // namespace henge
