#include "core/diagnosis/QueueOrder.h"

#include <algorithm>
#include <tuple>
#include "core/diagnosis/RuleChain.h"

namespace henge {

namespace {

using Purpose = RankedEntry::Purpose;

Purpose purposeOf(const QueueEntry& entry, Inquiry& inquiry, const Fleet& fleet, Name tier) {
    if (entry.action == SegmentAction::kDrop) return Purpose::kDrop;
    const SegmentRow* row = entry.segment ? inquiry.snapshot().segments.find(*entry.segment) : nullptr;
    if (!row) return Purpose::kFirstCopy;
    const auto numInTier = std::ranges::count_if(row->servers, [&](Name holder) {
        return holder != entry.server && std::ranges::count(fleet.tier(tier), holder, &Historical::name) > 0;
    });
    if (numInTier == 0) return Purpose::kFirstCopy;
    const RuleBook* book = inquiry.rules();
    if (!book) return Purpose::kReplica;
    const RuleChain chain(*book, row->id.dataSource, inquiry.coordinatorNow());
    const PlacedRule* match = chain.match(row->id.interval);
    return match && fleet.wantedBy(*match->rule)[tier] <= numInTier ? Purpose::kMove : Purpose::kReplica;
}

}  // namespace

std::vector<RankedEntry> rankQueue(Inquiry& inquiry, const Fleet& fleet, Name server) {
    const Historical* historical = fleet.find(server);
    std::vector<RankedEntry> ranked;
    for (const QueueEntry& entry :
         std::ranges::equal_range(*inquiry.snapshot().queue, server, {}, &QueueEntry::server)) {
        if (entry.stage != QueueEntry::Stage::kFailed)
            ranked.push_back({&entry, purposeOf(entry, inquiry, fleet, historical ? historical->tier : Name())});
    }
    // The embedded node lists its queue in its true order.
    if (inquiry.snapshot().isStandalone) return ranked;
    std::ranges::sort(ranked, {}, [](const RankedEntry& each) {
        const Interval interval = each.entry->segment ? each.entry->segment->interval : Interval();
        return std::tuple(each.purpose, -interval.end, -interval.start, std::string_view(each.entry->subject));
    });
    return ranked;
}

std::optional<int64_t> numLoadingThreads(Inquiry& inquiry, Name server) {
    const Question question{Question::Topic::kLoadCapabilities, server};
    const Answer* answer = inquiry.ask(question);
    if (answer && answer->outcome == Answer::Outcome::kAbsent) {
        const std::optional<ProcessProperties> settings = inquiry.properties(server);
        const Json count = settings ? settings->parsed("druid.segmentCache.numLoadingThreads") : Json();
        return count.isInteger() ? std::optional(count.asInteger()) : std::nullopt;
    }
    const DynamicConfig* config = inquiry.config();
    return inquiry.read(question, "the loading threads of " + server.str(), [&](const Json& json) {
        const bool isTurbo =
            config && std::ranges::count(config->json.list("turboLoadingNodes"), Json(server.str())) > 0;
        return json.integer(isTurbo ? "numTurboLoadingThreads" : "numLoadingThreads");
    });
}

}  // namespace henge
