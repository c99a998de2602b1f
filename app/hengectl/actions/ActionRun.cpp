#include "app/hengectl/actions/ActionRun.h"

#include <algorithm>
#include <array>
#include <thread>
#include "app/hengectl/Output.h"
#include "app/hengectl/actions/CommandText.h"
#include "core/base/JsonWriter.h"
#include "core/base/Numbers.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/actions/DrainWatch.h"

namespace henge {

namespace {

constexpr size_t kMaxIdsShown = 10;
constexpr std::array<std::string_view, 3> kWeights{"note", "warning", "danger"};
constexpr std::array<std::string_view, 3> kPrefixes{"", "Warning: ", "DANGER: "};

std::shared_ptr<Connection> connect(const Options& options, const ActionFlags& flags, const WatchScope& scope) {
    if (options.cluster || !flags.isConfirmed || flags.isDryRun) return options.connect(scope);
    auto node = orThrow(EmbeddedConnection::open({.folder = userDataFolder()}));
    node->waitUntilIdle();
    return node;
}

std::string lossOf(const Plan& plan) { return fmt::format("{}@{}", plan.numEndangered, plan.cluster); }

Confirmation confirmationOf(const ActionFlags& flags) {
    if (!flags.acceptedLoss) return {flags.comment};
    const std::string& text = *flags.acceptedLoss;
    const size_t at = text.find('@');
    const std::optional<int64_t> count = parseLong(text.substr(0, at));
    if (!count || at == std::string::npos)
        fail(ErrorCode::kInvalidInput, "--accept-loss takes COUNT@CLUSTER, as the plan prints it.");
    return {flags.comment, text.substr(at + 1), *count};
}

Json reportOf(const Plan& plan) {
    Json::Array consequences;
    for (const Consequence& each : plan.consequences)
        consequences.emplace_back(
            Json::Object{{"weight", kWeights[static_cast<size_t>(each.weight)]}, {"text", each.text}});
    Json::Array segments;
    for (const SegmentId& id : segmentsOf(plan.change)) segments.emplace_back(id.str());
    return Json::Object{{"title", plan.title},
                        {"cluster", plan.cluster},
                        {"needed", plan.isNeeded},
                        {"segments", std::move(segments)},
                        {"consequences", std::move(consequences)},
                        {"endangered", plan.numEndangered},
                        {"acceptLoss", plan.numEndangered > 0 ? lossOf(plan) : Json()},
                        {"lastingWay", plan.lastingWay ? commandFor(*plan.lastingWay) : Json()},
                        {"undoDeadline", plan.undoDeadline ? formatTime(*plan.undoDeadline) : Json()},
                        {"outcome", Json()}};
}

std::vector<std::string> linesOf(const Plan& plan, const std::string& connection) {
    std::vector<std::string> lines{fmt::format("{} ({})", plan.title, plan.cluster)};
    const std::vector<SegmentId> ids = segmentsOf(plan.change);
    for (size_t index = 0; index < std::min(ids.size(), kMaxIdsShown); ++index)
        lines.push_back("    " + ids[index].str());
    if (ids.size() > kMaxIdsShown)
        lines.push_back(fmt::format("    and {} more", formatCount(static_cast<int64_t>(ids.size() - kMaxIdsShown))));
    lines.emplace_back();
    for (const Consequence& each : plan.consequences)
        lines.push_back(fmt::format("- {}{}", kPrefixes[static_cast<size_t>(each.weight)], each.text));
    if (plan.lastingWay)
        lines.push_back(fmt::format("- {}: {}", plan.lastingWayTitle, commandFor(*plan.lastingWay) + connection));
    lines.emplace_back();
    return lines;
}

Json reportOf(const DrainStatus& status) {
    return Json::Object{{"server", status.server.str()},
                        {"state", slugOf(status.state)},
                        {"segments", status.left ? status.left->numSegments : Json()},
                        {"size", status.left ? status.left->numBytes : Json()},
                        {"text", status.text}};
}

ExitCode exitCodeOf(const ActionOutcome& outcome) {
    if (outcome.state == ActionOutcome::State::kDone) return ExitCode::kAllWell;
    return outcome.state == ActionOutcome::State::kUnknown ? ExitCode::kCouldNotWork : ExitCode::kFoundProblem;
}

}  // namespace

ActionRun::ActionRun(const Options& options, const ActionFlags& flags, const WatchScope& scope)
    : options_(options), flags_(flags), path_(connect(options, flags, scope), userDataFolder()) {
    path_.allowChanges(flags.isConfirmed && !flags.isDryRun);
}

void ActionRun::say(std::string_view line) const {
    if (options_.isJson) return;
    print(printable(line) + "\n");
    flushOutput();
}

ExitCode ActionRun::run(const Action& action) {
    const auto* drain = std::get_if<DrainServers>(&action);
    return finish(orThrow(path_.plan(action, {})), drain && !drain->isCancel ? drain->servers : std::vector<Name>());
}

ExitCode ActionRun::undo(int64_t number) { return finish(orThrow(path_.planUndo(number, {})), {}); }

ExitCode ActionRun::finish(const Plan& plan, const std::vector<Name>& drained) {
    const Confirmation confirmation = confirmationOf(flags_);
    Json report = options_.isJson ? reportOf(plan) : Json();
    const auto printReport = [&] {
        if (options_.isJson) print(indented(report) + "\n");
        flushOutput();
    };
    for (const std::string& line : linesOf(plan, options_.connectionArguments())) say(line);
    const std::string danger = plan.numEndangered > 0 ? " --accept-loss " + shellQuoted(lossOf(plan)) : "";
    if (flags_.isDryRun) {
        say(plan.isNeeded ? "Nothing was changed. To do it, give --yes" + danger + " in place of --dry-run."
                          : "Nothing was changed.");
        printReport();
        return ExitCode::kAllWell;
    }

    ExitCode code = ExitCode::kAllWell;
    if (plan.isNeeded) {
        const Result<ActionOutcome> outcome = path_.carryOut(plan, confirmation, {});
        if (!outcome) {
            printReport();
            if (!flags_.isConfirmed) fail(ErrorCode::kNotAllowed, "Nothing was changed. To do it, add --yes{}", danger);
            const bool lacksLoss = !danger.empty() && flags_.acceptedLoss != lossOf(plan);
            fail(outcome.error().code, "Nothing was changed. {}{}", outcome.error().message,
                 lacksLoss ? " To do it, give" + danger : "");
        }
        const std::string undo = fmt::format("hengectl undo {}{}", outcome->number, options_.connectionArguments());
        report.set("outcome", Json::Object{{"state", slugOf(outcome->state)},
                                           {"text", outcome->text},
                                           {"number", outcome->number > 0 ? outcome->number : Json()},
                                           {"canUndo", outcome->canUndo}});
        say(outcome->text);
        if (outcome->number > 0)
            say(fmt::format("Logged as action {}.{}", outcome->number,
                            outcome->canUndo ? " To revert it: " + undo : ""));
        code = exitCodeOf(*outcome);
    }
    if (code == ExitCode::kAllWell && !drained.empty() && !flags_.skipsWait) code = followDrain(drained, report);
    printReport();
    return code;
}

ExitCode ActionRun::followDrain(const std::vector<Name>& servers, Json& report) const {
    using State = DrainStatus::State;
    DrainWatch watch(servers);
    std::map<Name, std::string> shown;
    std::vector<DrainStatus> statuses;
    const auto any = [&](State state) { return std::ranges::count(statuses, state, &DrainStatus::state) > 0; };
    for (Stopwatch sinceStart, sinceHope;; std::this_thread::sleep_for(std::chrono::milliseconds(DrainWatch::kPause))) {
        statuses = orThrow(watch.look(path_.connection(), {}));
        for (const DrainStatus& status : statuses) {
            if (std::exchange(shown[status.server], status.text) != status.text)
                say(status.server.str() + ": " + status.text);
        }
        if (any(State::kDraining)) sinceHope = {};
        // What cannot be read may only be restarting.
        const bool awaitsUnknown =
            any(State::kUnknown) && sinceHope.elapsedMillis() < static_cast<double>(2 * watch.runPeriod());
        const bool isLate = flags_.maxWaitSeconds &&
                            sinceStart.elapsedMillis() >= static_cast<double>(*flags_.maxWaitSeconds * kSecond);
        if (isLate || !(any(State::kDraining) || awaitsUnknown)) break;
    }
    Json::Array list;
    for (const DrainStatus& status : statuses) list.push_back(reportOf(status));
    report.set("drain", list);
    if (std::ranges::all_of(statuses, [](const DrainStatus& each) { return each.state == State::kSafeToTerminate; }))
        return ExitCode::kAllWell;
    printNote("Not every server has finished draining. Run the same command to go on watching, or add --cancel.");
    return any(State::kUnknown) ? ExitCode::kCouldNotWork : ExitCode::kFoundProblem;
}

}  // namespace henge
