#pragma once

#include <functional>
#include "app/hengectl/Commands.h"
// NOLINTNEXTLINE(readability-identifier-naming)
namespace CLI {
class App;
}

namespace henge {

/// Collects the commands. Each group of them declares its own arguments.
class CommandLine {
public:
    using Command = std::function<ExitCode(const Options&)>;

    explicit CommandLine(CLI::App& app) : app_(app) {}

    /// `run` is called after parsing, if the user named this command.
    CLI::App* add(const char* name, const char* description, const Command& run);

    /// Empty if none was named.
    const Command& chosen() const { return chosen_; }

private:
    CLI::App& app_;
    Command chosen_;
};

void addDiagnosisCommands(CommandLine& commandLine);
void addForecastCommands(CommandLine& commandLine);
void addActionCommands(CommandLine& commandLine);
void addCacheCommands(CommandLine& commandLine);
void addAuditCommand(CommandLine& commandLine);
void addConnectionCommands(CommandLine& commandLine);
void addRecordCommand(CommandLine& commandLine);
void addLatencyCommand(CommandLine& commandLine);
void addQueryCommand(CommandLine& commandLine);

}  // namespace henge
