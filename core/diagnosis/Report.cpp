#include "core/diagnosis/Report.h"

#include <algorithm>
#include <array>
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

constexpr size_t kLineWidth = 110;
constexpr size_t kMaxVerdicts = 20;

std::string_view healthSentence(std::optional<bool> isHealthy) {
    return !isHealthy ? "No fault was found, but not all could be checked." : *isHealthy ? "Healthy." : "Not healthy.";
}

class Report {
public:
    explicit Report(const OfferText& offerText) : offerText_(offerText) {}

    std::string take() { return std::move(text_); }

    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        text_.append(printable(fmt::format(format, std::forward<Args>(args)...))).append("\n");
    }

    void gap() { text_.append(text_.empty() ? "" : "\n"); }

    /// Breaks at spaces. `lead` begins the first line, and the others are indented as far.
    void paragraph(std::string_view lead, std::string_view text) {
        std::string current(lead);
        for (const std::string_view word : split(text, ' ')) {
            if (current.size() > lead.size() && current.size() + word.size() >= kLineWidth)
                line("{}", std::exchange(current, std::string(lead.size(), ' ')));
            current.append(current.size() > lead.size() ? " " : "").append(word);
        }
        line("{}", current);
    }

    void heading(std::string_view lead, std::string_view title, const Cause& cause) {
        gap();
        line("{}{} ({}, {})", lead, title, slugOf(cause.kind), certaintyName(cause.certainty));
    }

    void advice(const Cause& cause) {
        paragraph("   ", cause.evidence);
        paragraph("   Fix: ", cause.fix);
        for (const Offer& offer : cause.offers) {
            if (offerText_) line("   {}: {}", offer.label, offerText_(offer));
        }
    }

    void cause(std::string_view lead, const Cause& cause) {
        heading(lead, titleOf(cause), cause);
        advice(cause);
    }

    void causes(const Explanation& explanation) {
        for (size_t index = 0; index < explanation.causes.size(); ++index)
            cause(fmt::format("{}. ", index + 1), explanation.causes[index]);
        for (const Cause& note : explanation.notes) cause("Note: ", note);
        if (explanation.probed.empty()) return;
        gap();
        line("The probe repeated the Coordinator's load order to {}.", listOf(explanation.probed));
    }

    void verdicts(const std::vector<ServerVerdict>& all) {
        std::vector<const ServerVerdict*> shown;
        size_t numLeftOut = 0;
        size_t width = 0;
        for (const ServerVerdict& each : all) {
            if (each.verdict == Verdict::kTierNotWanted) continue;
            const bool isShown =
                shown.size() < kMaxVerdicts || each.verdict == Verdict::kServes || each.verdict == Verdict::kQueued;
            isShown ? shown.push_back(&each) : void(++numLeftOut);
            if (isShown) width = std::max(width, each.server.str().size() + each.tier.str().size() + 3);
        }
        if (!shown.empty()) gap();
        for (const ServerVerdict* each : shown)
            line("  {:<{}}  {:<16} {}", fmt::format("{} ({})", each->server.str(), each->tier.str()), width,
                 verdictName(each->verdict), each->detail);
        if (numLeftOut > 0) line("  and {} more servers", numLeftOut);
    }

    void unknowns(const std::vector<std::string>& sentences) {
        if (!sentences.empty()) gap();
        for (const std::string& sentence : sentences) paragraph("Unknown: ", sentence);
    }

private:
    const OfferText& offerText_;
    std::string text_;
};

}  // namespace

std::string reportOf(const Explanation& explanation, const OfferText& offerText) {
    Report report(offerText);
    report.line("{}", explanation.segment.str());
    report.line("{}", healthSentence(explanation.isHealthy));
    report.gap();
    constexpr std::array<std::string_view, 5> kStates{"ok", "BROKEN", "blocked", "-", "?"};
    for (const ChainLink& link : explanation.chain)
        report.line("  {:<12} {:<8} {}", stepName(link.step), kStates[static_cast<size_t>(link.state)], link.summary);
    report.causes(explanation);
    report.verdicts(explanation.verdicts);
    report.unknowns(explanation.unknowns);
    return report.take();
}

std::string reportOf(const RangeExplanation& range, const TimeZone& zone, const std::string& zoneName,
                     const OfferText& offerText) {
    Report report(offerText);
    const std::string inUtc = formatRange(range.interval) + " UTC";
    const std::string typed = formatRange(range.interval, zone) + " " + zoneName;
    report.line("{}, {}{}", range.dataSource.str(), typed, typed == inUtc ? "" : " (" + inUtc + ")");
    report.line("{}", healthSentence(range.isHealthy));
    if (range.gapCause) report.cause("", *range.gapCause);
    for (const SegmentGroup& group : range.groups) {
        const Explanation& example = group.example;
        report.gap();
        report.line("== {} ({}): {}", countOf(std::ssize(group.segments), "segment"), formatBytes(group.numBytes),
                    !example.causes.empty() ? slugOf(example.causes.front().kind)
                    : example.isHealthy     ? "healthy"
                                            : "not fully checked");
        if (example.causes.empty() && example.probed.empty()) continue;
        report.line("{}{}", group.segments.size() > 1 ? "For example " : "", example.segment.str());
        report.causes(example);
    }
    report.unknowns(range.unknowns);
    return report.take();
}

std::string reportOf(const std::vector<Finding>& findings, const OfferText& offerText) {
    Report report(offerText);
    if (findings.empty() || findings.front().severity == Finding::Severity::kNote) report.line("All is well.");
    for (const Finding& finding : findings) {
        report.heading(capitalized(std::string(severityName(finding.severity))) + ": ", finding.title, finding.cause);
        if (!finding.harm.empty()) report.paragraph("   ", finding.harm);
        if (!finding.examples.empty())
            report.line("   {}: {}", finding.segments.numSegments > 1 ? "For example" : "Segment",
                        finding.examples.front().str());
        report.advice(finding.cause);
    }
    return report.take();
}

}  // namespace henge
