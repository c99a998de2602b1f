#include "core/model/SegmentFlow.h"

namespace henge {

std::vector<SegmentFlow> flowsSince(const std::vector<Activity>& activity, Millis since) {
    std::map<SegmentId, const Activity*> loads;
    std::map<std::pair<Name, Name>, SegmentFlow> byEnds;
    for (const Activity& each : activity) {
        if (!each.segment) continue;
        if (each.kind == Activity::Kind::kLoaded) loads[*each.segment] = &each;
        if (each.kind != Activity::Kind::kDropped) continue;
        const auto found = loads.extract(*each.segment);
        const Activity* load = found ? found.mapped() : nullptr;
        if (!load || load->server == each.server || each.time - load->time > kLongestMove || each.time < since)
            continue;
        SegmentFlow& flow = byEnds.try_emplace({each.server, load->server}, each.server, load->server).first->second;
        flow.moved.add(1, std::max<int64_t>(each.numBytes, 0));
        flow.lastAt = each.time;
    }
    std::vector<SegmentFlow> flows;
    flows.reserve(byEnds.size());
    for (const auto& [ends, flow] : byEnds) flows.push_back(flow);
    std::ranges::stable_sort(flows, std::greater(), &SegmentFlow::lastAt);
    return flows;
}

}  // namespace henge
