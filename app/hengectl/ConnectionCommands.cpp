#include <CLI/CLI.hpp>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/operations/profiles/ConnectionTrial.h"
#include "core/operations/profiles/ProfileStore.h"

namespace henge {

namespace {

using Reach = TrialFinding::Reach;

const char* wordFor(Reach reach) {
    switch (reach) {
        case Reach::kReached: return "reached";
        case Reach::kPartly: return "partly reached";
        case Reach::kNotReached: return "not reached";
        case Reach::kNotTried: break;
    }
    return "not tried";
}

ExitCode testConnection(const Options& options) {
    if (!options.cluster) fail(ErrorCode::kInvalidInput, "Name the cluster to test with --zk, --url or --profile.");
    orThrow(checkSecrets(*options.cluster));
    const std::vector<TrialFinding> findings = orThrow(tryConnection(*options.cluster, {}));
    Json::Array entries;
    bool hasGap = false;
    for (const auto& [part, reach, detail, hides] : findings) {
        hasGap |= reach == Reach::kPartly || reach == Reach::kNotReached;
        entries.emplace_back(Json::Object{
            {"part", part}, {"reach", wordFor(reach)}, {"detail", detail}, {"hides", hides.empty() ? Json() : hides}});
        if (options.isJson) continue;
        print(fmt::format("{:<15} {:<15} {}\n", part, wordFor(reach), printable(detail)));
        if (!hides.empty()) print(fmt::format("{:<31} {}\n", "", hides));
    }
    if (options.isJson) print(indented(entries) + "\n");
    if (findings.front().reach != Reach::kReached) return ExitCode::kCouldNotWork;
    return hasGap ? ExitCode::kFoundProblem : ExitCode::kAllWell;
}

struct ProfileArguments {
    std::optional<std::string> toSave;
    std::string color;
    std::optional<std::string> toRemove;
};

ExitCode manageProfiles(const Options& options, const ProfileArguments& arguments) {
    const ProfileStore store;
    if (arguments.toRemove) store.remove(*arguments.toRemove);
    if (arguments.toSave) {
        if (!options.cluster) fail(ErrorCode::kInvalidInput, "Give the address to save with --zk or --url.");
        ClusterAddress profile = *options.cluster;
        profile.profileName = *arguments.toSave;
        if (!arguments.color.empty()) profile.profileColor = arguments.color;
        store.save(profile);
    }
    Json::Array entries;
    for (const ClusterAddress& profile : store.list()) {
        entries.push_back(profileJson(profile));
        if (!options.isJson)
            print(fmt::format("{:<20} {:<7}{}\n", profile.profileName, profile.profileColor,
                              printable(settingArguments(profile))));
    }
    if (options.isJson) print(indented(entries) + "\n");
    if (!options.isJson && entries.empty()) printNote("No profile is saved; --save NAME saves one.");
    return ExitCode::kAllWell;
}

}  // namespace

void addConnectionCommands(CommandLine& commandLine) {
    commandLine.add("test-connection", "Say what of a cluster can be reached, and what each gap hides", testConnection);
    const auto arguments = std::make_shared<ProfileArguments>();
    CLI::App* profiles = commandLine.add("profiles", "List, save or remove connection profiles",
                                         [=](const Options& options) { return manageProfiles(options, *arguments); });
    CLI::Option* save =
        profiles->add_option("--save", arguments->toSave, "Save the address that the options give")->type_name("NAME");
    profiles->add_option("--color", arguments->color, "blue, green, yellow, orange, red or purple")
        ->type_name("NAME")
        ->needs(save);
    profiles->add_option("--remove", arguments->toRemove, "Remove a profile")->type_name("NAME")->excludes(save);
}

}  // namespace henge
