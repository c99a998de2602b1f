#include "app/hengectl/QueryOutput.h"

#include <algorithm>
#include "app/hengectl/Output.h"
#include "app/hengectl/TextTable.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr TextTable::Align kRight = TextTable::Align::kRight;

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json comparisonJson(const ReplicaComparison& comparison) {
    Json::Array segments;
    for (const SegmentReplicas& segment : comparison.segments) {
        Json::Array copies;
        for (const SegmentReplicas::Copy& copy : segment.copies) {
            copies.emplace_back(Json::Object{{"server", copy.server.str()},
                                             {"millis", copy.millis},
                                             {"rows", copy.numRows},
                                             {"odd", copy.isOdd},
                                             {"failure", textOrNull(copy.failure)}});
        }
        segments.emplace_back(Json::Object{{"id", segment.id.str()},
                                           {"verdict", asciiLower(verdictName(segment.verdict()))},
                                           {"difference", textOrNull(segment.difference)},
                                           {"copies", copies}});
    }
    return Json::Object{{"covered", comparison.numCovered}, {"segments", segments}};
}

}  // namespace

void printTable(const ResultTable& result) {
    std::vector<TextTable::Column> columns;
    for (size_t i = 0; i < result.columns.size(); ++i) {
        const bool isNumeric = i != result.timeColumn &&
                               std::ranges::any_of(result.rows, [&](const auto& row) { return row[i].isNumber(); });
        columns.push_back({result.columns[i], isNumeric ? TextTable::Align::kRight : TextTable::Align::kLeft});
    }
    TextTable table(columns);
    std::vector<std::string> cells(columns.size());
    for (const std::vector<Json>& row : result.rows) {
        for (size_t i = 0; i < row.size(); ++i) {
            const bool isTime = i == result.timeColumn && row[i].isInteger();
            cells[i] = isTime ? formatTime(row[i].asInteger()) : row[i].isString() ? row[i].asString() : row[i].dump();
        }
        table.add(cells);
    }
    table.printOr("No rows.");
}

void printProfile(const QueryProfile& profile, bool isJson) {
    TextTable table({{"Stage or segment"}, {"Took", kRight}});
    Json::Array stages;
    Json::Array segments;
    for (const auto& [name, millis] : profile.stages) {
        table.add({name, formatDuration(millis)});
        stages.emplace_back(Json::Object{{"name", name}, {"millis", millis}});
    }
    for (const SegmentTiming& timing : profile.segments) {
        table.add({timing.id, formatDuration(timing.millis)});
        segments.emplace_back(
            Json::Object{{"id", timing.id}, {"waitMillis", timing.waitMillis}, {"millis", timing.millis}});
    }
    isJson ? print(Json(Json::Object{{"stages", stages}, {"segments", segments}}).dump() + "\n") : table.printOr("");
}

void printComparison(const ReplicaComparison& comparison, bool isJson) {
    if (isJson) return print(comparisonJson(comparison).dump() + "\n");
    TextTable servers({{"Server"},
                       {"Answered", kRight},
                       {"Odd", kRight},
                       {"Failed", kRight},
                       {"Median", kRight},
                       {"Longest", kRight}});
    for (const ServerReplicas& server : comparison.servers) {
        const auto time = [&](double millis) { return server.numAnswered > 0 ? formatDuration(millis) : "-"; };
        servers.add({server.name.str(), formatCount(server.numAnswered), formatCount(server.numOdd),
                     formatCount(server.numFailed), time(server.medianMillis), time(server.longestMillis)});
    }
    servers.printOr("");
    for (const SegmentReplicas& segment : comparison.segments) {
        if (!segment.detail().empty())
            print(fmt::format("\n{}: {}\n  {}\n", verdictName(segment.verdict()), printable(segment.id.str()),
                              printable(segment.detail())));
    }
    print("\n" + comparison.summary() + "\n");
}

}  // namespace henge
