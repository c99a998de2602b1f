#include "app/hengectl/DiagnosisText.h"

#include <array>
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "app/hengectl/actions/CommandText.h"
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

constexpr size_t kLineWidth = 110;
constexpr size_t kMaxVerdicts = 20;

/// Breaks at spaces. `lead` begins the first line, and the others are indented as far.
void printWrapped(std::string_view lead, std::string_view text) {
    std::string line(lead);
    const std::string safe = printable(text);
    for (const std::string_view word : split(safe, ' ')) {
        if (line.size() > lead.size() && line.size() + word.size() >= kLineWidth) print(std::exchange(line, std::string(lead.size(), ' ')) + "\n");
        line.append(line.size() > lead.size() ? " " : "").append(word);
    }
    print(line + "\n");
}

void printAdvice(const Cause& cause, const std::string& connection) {
    printWrapped("   ", cause.evidence);
    printWrapped("   Fix: ", cause.fix);
    for (const Offer& offer : cause.offers) print(fmt::format("   {}: {}\n", printable(offer.label), printable(commandOf(offer, connection))));
}

void printCause(std::string_view lead, const Cause& cause, const std::string& connection) {
    print(fmt::format("\n{}{} ({}, {})\n", lead, titleOf(cause.kind), slugOf(cause.kind), certaintyName(cause.certainty)));
    printAdvice(cause, connection);
}

void printCauses(const Explanation& explanation, const std::string& connection) {
    for (size_t index = 0; index < explanation.causes.size(); ++index) printCause(fmt::format("{}. ", index + 1), explanation.causes[index], connection);
    for (const Cause& note : explanation.notes) printCause("Note: ", note, connection);
    if (!explanation.probed.empty()) print(fmt::format("\nThe probe repeated the Coordinator's load order to {}.\n", printable(listOf(explanation.probed))));
}

void printUnknowns(const std::vector<std::string>& unknowns) {
    if (!unknowns.empty()) print("\n");
    for (const std::string& sentence : unknowns) printWrapped("Unknown: ", sentence);
}

void printVerdicts(const std::vector<ServerVerdict>& verdicts) {
    TextTable table({{"SERVER"}, {"TIER"}, {"VERDICT"}, {"DETAIL"}});
    size_t numShown = 0;
    for (const ServerVerdict& each : verdicts) {
        const bool hasIt = each.verdict == Verdict::kServes || each.verdict == Verdict::kQueued;
        if (!hasIt && (each.verdict == Verdict::kTierNotWanted || numShown >= kMaxVerdicts)) continue;
        table.add({each.server.str(), each.tier.str(), std::string(verdictName(each.verdict)), each.detail});
        ++numShown;
    }
    if (numShown == 0) return;
    print("\n");
    table.printOr("");
    if (numShown >= kMaxVerdicts && numShown < verdicts.size()) print(fmt::format("--json lists all {} servers.\n", verdicts.size()));
}

std::string_view healthWord(std::optional<bool> isHealthy) {
    return !isHealthy ? "No fault was found, but not all could be checked." : *isHealthy ? "Healthy." : "Not healthy.";
}

}  // namespace

std::string commandOf(const Offer& offer, const std::string& connection) {
    std::string command;
    if (const auto* action = std::get_if<Action>(&offer.what)) {
        command = commandFor(*action);
    } else if (const auto* rules = std::get_if<EditRules>(&offer.what)) {
        command = "hengectl rules --datasource " + shellQuoted(rules->dataSource.str());
    } else {
        const auto& other = std::get<ExplainSegment>(offer.what);
        command = fmt::format("hengectl explain {}{}", other.isProbe ? "--probe " : "", shellQuoted(other.segment.str()));
    }
    return connection.empty() ? command : command + " " + connection;
}

void printExplanation(const Explanation& explanation, const std::string& connection) {
    print(fmt::format("{}\n{}\n\n", printable(explanation.segment.str()), healthWord(explanation.isHealthy)));
    constexpr std::array<std::string_view, 5> kStates{"ok", "BROKEN", "blocked", "-", "?"};
    for (const ChainLink& link : explanation.chain)
        print(fmt::format("  {:<12} {:<8} {}\n", stepName(link.step), kStates[static_cast<size_t>(link.state)], printable(link.summary)));
    printCauses(explanation, connection);
    printVerdicts(explanation.verdicts);
    printUnknowns(explanation.unknowns);
}

void printRange(const RangeExplanation& range, const TimeZone& zone, const std::string& zoneName, const std::string& connection) {
    const std::string inUtc = formatRange(range.interval) + " UTC";
    const std::string typed = formatRange(range.interval, zone) + " " + zoneName;
    print(fmt::format("{}, {}{}\n{}\n", printable(range.dataSource.str()), printable(typed), typed == inUtc ? "" : " (" + inUtc + ")", healthWord(range.isHealthy)));
    if (range.gapCause) printCause("", *range.gapCause, connection);
    for (const SegmentGroup& group : range.groups) {
        const Explanation& example = group.example;
        const std::string state = !example.causes.empty() ? std::string(slugOf(example.causes.front().kind)) : example.isHealthy ? "healthy" : "not fully checked";
        print(fmt::format("\n== {} ({}): {}\n", countOf(std::ssize(group.segments), "segment"), formatBytes(group.numBytes), state));
        if (example.causes.empty() && example.probed.empty()) continue;
        print(fmt::format("{}{}\n", group.segments.size() > 1 ? "For example " : "", printable(example.segment.str())));
        printCauses(example, connection);
    }
    printUnknowns(range.unknowns);
}

void printFindings(const std::vector<Finding>& findings, const std::string& connection) {
    bool isFirst = true;
    if (findings.empty() || findings.front().severity == Finding::Severity::kNote) {
        print("All is well.\n");
        isFirst = false;
    }
    for (const Finding& finding : findings) {
        print(fmt::format("{}{}: {} ({}, {})\n", std::exchange(isFirst, false) ? "" : "\n", capitalized(std::string(severityName(finding.severity))), printable(finding.title),
                          slugOf(finding.cause.kind), certaintyName(finding.cause.certainty)));
        if (!finding.harm.empty()) printWrapped("   ", finding.harm);
        if (!finding.examples.empty()) print(fmt::format("   {} {}\n", finding.segments.numSegments > 1 ? "For example" : "It is", printable(finding.examples.front().str())));
        printAdvice(finding.cause, connection);
    }
}

}  // namespace henge
