#include "app/hengectl/forecast/ForecastOutput.h"

#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr auto kRight = TextTable::Align::kRight;

std::string amountOf(const Holding& holding) {
    return holding.numSegments == 0
               ? "-"
               : fmt::format("{} ({})", formatCount(holding.numSegments), formatBytes(holding.numBytes));
}

void printLine(std::string_view line) { print(printable(line) + "\n"); }

void printGroups(std::string_view title, const std::vector<SegmentFate>& groups, bool listsIds) {
    if (groups.empty()) return;
    print(fmt::format("\n{}\n", title));
    for (const SegmentFate& group : groups) {
        printLine(fmt::format("  {}: {} ({}){}", group.dataSource.str(), countOf(group.total.numSegments, "segment"),
                              formatBytes(group.total.numBytes), group.isAlreadySo ? ", even with no change" : ""));
        printLine("    " + group.describeIntervals());
        printLine("    " + group.why);
        if (!listsIds) continue;
        for (const SegmentId& id : group.segments) printLine("      " + id.str());
    }
}

void printShortfalls(const std::vector<Unplaced>& shortfalls) {
    if (shortfalls.empty()) return;
    print("\nCannot be placed\n");
    for (const Unplaced& each : shortfalls) {
        const std::string anyway = each.isAlreadySo() ? ", even with no change"
                                   : each.numAnyway > 0
                                       ? fmt::format(", {} of them even with no change", formatCount(each.numAnyway))
                                       : "";
        printLine(fmt::format("  {}: {} ({}){}", each.dataSource.str(), countOf(each.copies.numSegments, "copy"),
                              formatBytes(each.copies.numBytes), anyway));
        printLine("    " + each.why);
    }
}

void printTiers(const std::vector<TierOutlook>& tiers) {
    TextTable table({{"TIER"},
                     {"SERVERS", kRight},
                     {"COPIES NOW", kRight},
                     {"LOST", kRight},
                     {"LOADS", kRight},
                     {"DROPS", kRight},
                     {"MOVES", kRight},
                     {"COPIES AFTER", kRight},
                     {"FULL", kRight}});
    for (const TierOutlook& each : tiers) {
        table.add({each.tier.str(), formatCount(each.numServers), amountOf(each.now), amountOf(each.lost),
                   amountOf(each.work.loads), amountOf(each.work.drops), amountOf(each.work.moves),
                   amountOf(each.work.end),
                   each.maxBytes > 0 ? fmt::format("{:.0f}%", 100.0 * each.work.end.numBytes / each.maxBytes) : "-"});
    }
    print("\n");
    table.printOr("The cluster has no Historical.");
    for (const TierOutlook& each : tiers) {
        if (const std::string pending = each.describeWorkAnyway(); !pending.empty()) printLine(pending);
    }
}

Json jsonOf(const Holding& copies) { return Json::Object{{"copies", copies.numSegments}, {"size", copies.numBytes}}; }

Json jsonOf(const TierWork& work) {
    return Json::Object{{"loads", jsonOf(work.loads)},
                        {"drops", jsonOf(work.drops)},
                        {"moves", jsonOf(work.moves)},
                        {"after", jsonOf(work.end)}};
}

Json jsonOf(const TierOutlook& tier) {
    Json json = Json::Object{{"tier", tier.tier.str()},
                             {"servers", tier.numServers},
                             {"maxSize", tier.maxBytes},
                             {"now", jsonOf(tier.now)},
                             {"lost", jsonOf(tier.lost)}};
    const Json work = jsonOf(tier.work);
    for (const auto& [key, value] : work.asObject()) json.set(key, value);
    return json.set("withoutChange", jsonOf(tier.workAnyway));
}

Json jsonOf(const ServerOutlook& server) {
    return Json::Object{{"name", server.server.str()}, {"tier", server.tier.str()},    {"maxSize", server.maxBytes},
                        {"sizeNow", server.nowBytes},  {"sizeAfter", server.endBytes}, {"draining", server.isDraining}};
}

Json jsonOf(const Unplaced& shortfall) {
    return Json::Object{{"dataSource", shortfall.dataSource.str()}, {"tier", shortfall.tier.str()},
                        {"cause", slugOf(shortfall.reason)},        {"copies", shortfall.copies.numSegments},
                        {"size", shortfall.copies.numBytes},        {"copiesWithoutChange", shortfall.numAnyway},
                        {"alreadySo", shortfall.isAlreadySo()},     {"why", shortfall.why}};
}

Json jsonOf(const SegmentFate& group) {
    Json::Array intervals;
    for (const Interval& interval : group.intervals) intervals.emplace_back(formatInterval(interval));
    Json::Array ids;
    for (const SegmentId& id : group.segments) ids.emplace_back(id.str());
    Json json = Json::Object{{"dataSource", group.dataSource.str()},
                             {"cause", slugOf(group.reason)},
                             {"temporary", group.isTemporary()},
                             {"alreadySo", group.isAlreadySo},
                             {"why", group.why},
                             {"segments", group.total.numSegments},
                             {"size", group.total.numBytes}};
    json.set("intervals", std::move(intervals)).set("ids", std::move(ids));
    return json;
}

Json jsonOf(const RuleWarning& warning) { return warning.text; }

Json jsonOf(const std::string& sentence) { return sentence; }

template <class Item>
void printMember(std::string_view key, const std::vector<Item>& items) {
    print(fmt::format(",\n  \"{}\": [", key));
    for (const Item& item : items) {
        print(&item == items.data() ? "\n    " : ",\n    ");
        print(jsonOf(item).dump());
    }
    print(items.empty() ? "]" : "\n  ]");
}

}  // namespace

void printAsText(const Forecast& forecast, bool listsIds) {
    printLine(forecast.summary());
    printGroups("Loses its last copy", forecast.losses, listsIds);
    printGroups("Marked unused", forecast.markedUnused, listsIds);
    printShortfalls(forecast.shortfalls);
    printTiers(forecast.tiers);
    if (!forecast.warnings.empty() || !forecast.unknowns.empty()) print("\n");
    for (const RuleWarning& warning : forecast.warnings) printLine("Warning: " + warning.text);
    for (const std::string& unknown : forecast.unknowns) printLine("Unknown: " + unknown);
}

void printAsJson(const Forecast& forecast) {
    print(fmt::format("{{\n  \"summary\": {},\n  \"date\": \"{}\",\n  \"fits\": {}", Json(forecast.summary()).dump(),
                      formatTime(forecast.date), forecast.fits()));
    printMember("losses", forecast.losses);
    printMember("markedUnused", forecast.markedUnused);
    printMember("shortfalls", forecast.shortfalls);
    printMember("tiers", forecast.tiers);
    printMember("servers", forecast.servers);
    printMember("warnings", forecast.warnings);
    printMember("unknown", forecast.unknowns);
    print("\n}\n");
}

}  // namespace henge
