#include "app/hengectl/DiagnosisJson.h"

#include <algorithm>
#include <array>
#include "app/hengectl/JsonNulls.h"
#include "core/base/Text.h"

namespace henge {

namespace {

template <class Range, class Convert>
Json arrayOf(const Range& items, Convert convert) {
    Json::Array array;
    array.reserve(items.size());
    for (const auto& item : items) array.emplace_back(convert(item));
    return array;
}

template <class Range>
Json namesOf(const Range& items) {
    return arrayOf(items, [](const auto& item) { return item.str(); });
}

std::string slugged(std::string_view words) {
    std::string slug = asciiLower(words);
    std::ranges::replace(slug, ' ', '-');
    return slug;
}

Json jsonOf(const Cause& cause, const OfferText& command) {
    return Json::Object{{"cause", slugOf(cause.kind)},
                        {"certainty", certaintyName(cause.certainty)},
                        {"evidence", cause.evidence},
                        {"fix", cause.fix},
                        {"place", cause.place.isEmpty() ? Json() : Json(cause.place.str())},
                        {"offers", arrayOf(cause.offers, [&](const Offer& offer) {
                             return Json::Object{{"label", offer.label}, {"command", command(offer)}};
                         })}};
}

}  // namespace

Json jsonOf(const Explanation& explanation, const OfferText& command) {
    const auto causeJson = [&](const Cause& cause) { return jsonOf(cause, command); };
    const auto linkJson = [](const ChainLink& link) {
        constexpr std::array<std::string_view, 5> kStates{"holds", "broken", "blocked", "skipped", "unknown"};
        return Json::Object{{"step", slugged(stepName(link.step))},
                            {"state", kStates[static_cast<size_t>(link.state)]},
                            {"summary", link.summary}};
    };
    const auto verdictJson = [](const ServerVerdict& each) {
        return Json::Object{{"server", each.server.str()},
                            {"tier", each.tier.str()},
                            {"verdict", slugged(verdictName(each.verdict))},
                            {"detail", each.detail}};
    };
    return Json::Object{{"segment", explanation.segment.str()},
                        {"healthy", orNull(explanation.isHealthy)},
                        {"causes", arrayOf(explanation.causes, causeJson)},
                        {"notes", arrayOf(explanation.notes, causeJson)},
                        {"chain", arrayOf(explanation.chain, linkJson)},
                        {"servers", arrayOf(explanation.verdicts, verdictJson)},
                        {"probed", namesOf(explanation.probed)},
                        {"unknown", Json::Array(explanation.unknowns.begin(), explanation.unknowns.end())}};
}

Json jsonOf(const RangeExplanation& range, const OfferText& command) {
    const auto groupJson = [&](const SegmentGroup& group) {
        return Json::Object{{"segments", namesOf(group.segments)},
                            {"size", group.numBytes},
                            {"example", jsonOf(group.example, command)}};
    };
    return Json::Object{{"dataSource", range.dataSource.str()},
                        {"interval", formatInterval(range.interval)},
                        {"healthy", orNull(range.isHealthy)},
                        {"gaps", arrayOf(range.gaps, formatInterval)},
                        {"gapCause", range.gapCause ? jsonOf(*range.gapCause, command) : Json()},
                        {"groups", arrayOf(range.groups, groupJson)},
                        {"unknown", Json::Array(range.unknowns.begin(), range.unknowns.end())}};
}

Json jsonOf(const Finding& finding, const OfferText& command) {
    return jsonOf(finding.cause, command)
        .set("severity", severityName(finding.severity))
        .set("title", finding.title)
        .set("segments", finding.segments.numSegments)
        .set("size", finding.segments.numBytes)
        .set("missingSegments", finding.missing.numSegments)
        .set("missingSize", finding.missing.numBytes)
        .set("dataSources", namesOf(finding.dataSources))
        .set("examples", namesOf(finding.examples));
}

}  // namespace henge
