#include "ui/events/EventViews.h"

#include <cmath>
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

Cell timeCell(const JournalEntry& entry) {
    Cell cell = clockCell(entry.time);
    if (shownZone().toLocal(entry.time) / kDay != shownZone().toLocal(now()) / kDay)
        cell.text = shownMoment(entry.time).section(" UTC", 0, 0);
    return cell;
}

Cell kindCell(const JournalEntry& entry) {
    using enum Tone;
    // In the order of JournalEntry::Kind.
    constexpr std::array kTones{kGood, kBusy, kBusy, kBad, kGood, kWarning, kWarning, kBusy, kBusy, kMuted};
    return textCell(kindName(entry.kind), kTones[static_cast<size_t>(entry.kind)]);
}

Cell aboutCell(const JournalEntry& entry) {
    const bool isOfServer = entry.subject.empty() && !entry.server.isEmpty();
    return subjectCell(entry.segment, isOfServer ? std::string(roleName(entry.role)) : entry.subject);
}

Cell serverCell(const JournalEntry& entry) {
    // A link leads to a Historical.
    const bool isLink = !entry.server.isEmpty() && entry.role == ServerRole::kHistorical;
    return isLink ? serversCell({entry.server}) : textCell(entry.server.str());
}

Subject subjectOf(const JournalEntry& entry) {
    if (entry.segment) return *entry.segment;
    return entry.server.isEmpty() ? Subject() : Subject(ServerRef{entry.server, entry.role});
}

}  // namespace

QStringList eventGroupNames() {
    return {"Loads", "Drops", "Moves", "Failures", "Servers and leaders", "Rules and settings"};
}

ListTable<JournalEntry>* makeEventTable() {
    using enum TableColumn::Kind;
    auto* table = new ListTable<JournalEntry>(
        "eventTable",
        {.columns = {{"Time", kClock, timeCell},
                     {"Event", kText, kindCell},
                     {"Subject", kText, aboutCell},
                     {"Server", kText, serverCell},
                     {"Size", kNumber,
                      [](const JournalEntry& entry) { return entry.segment ? bytesCell(entry.numBytes) : Cell(); }},
                     {"Detail", kWideProse, [](const JournalEntry& entry) { return textCell(entry.detail); }}},
         .keyOf = [](const JournalEntry& entry) { return fmt::format("{} {}", entry.place.first, entry.place.second); },
         .subjectOf = subjectOf,
         .isLastFirst = true});
    table->setSpareColumns({"Size", "Server"});
    return table;
}

ChartData eventChartOf(const JournalSearch& search) {
    ChartData data{.unit = Unit::kCount, .moment = search.filter.around};
    if (search.watchedTimes.empty()) return data;
    const Millis length = search.bucketLength;
    const Millis first = search.watchedTimes.front().start;
    const Millis last = search.watchedTimes.back().end;
    data.span = {first - first % length, std::max(last, first + length)};
    for (size_t group = 0; group < kNumEventGroups; ++group) {
        if (std::ranges::none_of(search.counts, [&](const auto& bucket) { return bucket.second[group] > 0; })) continue;
        Series& series =
            data.series.emplace_back(Series{eventGroupNames()[static_cast<int>(group)], Series::Style::kSteps});
        if (static_cast<EventGroup>(group) == EventGroup::kFailures) series.tone = Tone::kBad;
        for (Millis start = data.span->start; start <= last; start += length) {
            const auto bucket = search.counts.find(start);
            const bool isWatched = std::ranges::any_of(search.watchedTimes, [&](const Interval& times) {
                return times.start < start + length && start <= times.end;
            });
            series.points.push_back({start, bucket != search.counts.end() ? static_cast<double>(bucket->second[group])
                                            : isWatched                   ? 0
                                                                          : std::nan("")});
        }
    }
    return data;
}

}  // namespace henge
