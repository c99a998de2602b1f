#include "tests/core/diagnosis/ScriptedCluster.h"

#include <algorithm>
#include "core/base/JsonParser.h"
#include "core/model/Timeline.h"

namespace henge {

namespace {

using enum Question::Topic;

Json recordOf(const SegmentSummary& segment) {
    Json record = SegmentDescriptor::ofLocalFiles(segment, "/deep", {}, {}).json();
    return segment.isTombstone ? record.set("loadSpec", Json::Object{{"type", "tombstone"}}) : record;
}

bool holds(const ScriptedCluster::Segment& segment, Name server) {
    return std::ranges::count(segment.holders, server.str()) > 0;
}

}  // namespace

Answer answerOf(std::string_view json) {
    return {.json = parseJson(json), .time = ScriptedCluster::kNow, .status = 200};
}

Answer refusal(int status) {
    using enum Answer::Outcome;
    const auto outcome = status == 0 ? kUnreachable : status == 403 ? kForbidden : status == 500 ? kFailed : kAbsent;
    return {.outcome = outcome, .problem = fmt::format("It gave {}.", status), .status = status};
}

std::string slugsOf(const std::vector<Cause>& causes) {
    std::string slugs;
    for (const Cause& cause : causes) slugs.append(slugs.empty() ? "" : " ").append(slugOf(cause.kind));
    return slugs;
}

ScriptedCluster::ScriptedCluster()
    : servers{{Name("c:1"), ServerRole::kCoordinator, "http://c:1"},
              {Name("c:1"), ServerRole::kOverlord, "http://c:1"},
              {Name("b:1"), ServerRole::kBroker, "http://b:1"}},
      config(Json::Object{{"smartSegmentLoading", true}}) {
    setRules("_default", R"([{"type": "loadForever"}])");
}

void ScriptedCluster::addHistorical(const std::string& name, const std::string& tier, int64_t maxBytes) {
    servers.push_back({Name(name), ServerRole::kHistorical, "http://" + name, Name(tier), 0, maxBytes});
}

void ScriptedCluster::remove(ServerRole role) {
    std::erase_if(servers, [&](const Server& server) { return server.role == role; });
}

ScriptedCluster::Segment& ScriptedCluster::add(const std::string& dataSource, int day, std::vector<std::string> holders,
                                               const std::string& version, int partition) {
    const Millis start = parseTime("2024") + day * kDay;
    return segments.emplace_back(Segment{
        {{Name(dataSource), {start, start + kDay}, Name(version), partition}, 1000}, Usage::kUsed, std::move(holders)});
}

void ScriptedCluster::enqueue(const std::string& server, const SegmentId& id) {
    queue_.push_back({.server = Name(server), .subject = id.str(), .segment = id});
}

void ScriptedCluster::setRules(const std::string& dataSource, std::string_view json) {
    rules_.set(dataSource, parseJson(json));
}

std::vector<UsedSegment> ScriptedCluster::used(std::optional<Name> dataSource) const {
    RuleBook book;
    for (const auto& [name, list] : rules_.asObject()) book.byDataSource[Name(name)] = rulesFromJson(list);
    std::vector<UsedSegment> list;
    for (const Segment& segment : segments) {
        if (segment.usage == Usage::kUnused || segment.usage == Usage::kUnknown ||
            (dataSource && segment.id.dataSource != *dataSource))
            continue;
        const RuleChain chain(book, segment.id.dataSource, kNow);
        const PlacedRule* rule = chain.match(segment.id.interval);
        const auto numCopies = rule ? Demand{rule, rule->rule->copiesByTier}.numCopies() : -1;
        list.push_back({segment, segment.usage == Usage::kOvershadowed,
                        static_cast<int16_t>(segment.replicationFactor.value_or(numCopies))});
    }
    std::ranges::sort(list, {}, &UsedSegment::id);
    return list;
}

Json ScriptedCluster::routes(const Question& question) const {
    std::map<SegmentId, const Segment*> served;
    for (const Segment& segment : segments) {
        if (segment.id.dataSource == question.dataSource && !segment.holders.empty()) served[segment.id] = &segment;
    }
    std::vector<SegmentSummary> summaries;
    summaries.reserve(served.size());
    for (const auto& [id, segment] : served) summaries.push_back(*segment);
    Json::Array list;
    for (const VisiblePart& part : visibleParts(summaries, IncompleteVersions::kHidden)) {
        const Segment& segment = *served.at(summaries[part.segment].id);
        if (!part.interval.overlaps(question.interval) || segment.isTombstone) continue;
        list.emplace_back(Json::Object{{"interval", formatInterval(part.interval.clippedTo(question.interval))},
                                       {"version", segment.id.version.str()},
                                       {"partitionNumber", segment.id.partition},
                                       {"locations", Json::Array{Json::Object{{"name", segment.holders.front()}}}}});
    }
    return list;
}

Json ScriptedCluster::jsonAnswer(const Question& question) const {
    Json::Array list;
    Json object = Json::Object();
    const auto isInside = [&](const Segment& segment) {
        return segment.id.dataSource == question.dataSource && question.interval.contains(segment.id.interval);
    };
    switch (question.topic) {
        case kRules: return rules_;
        case kDynamicConfig: return config;
        case kRoutes: return routes(question);
        case kLoadCapabilities: return Json::Object{{"numLoadingThreads", 1}};
        case kProperties:
            return properties.contains(question.server.str()) ? properties.at(question.server.str()) : object;
        case kRuns:
            return parseJson(fmt::format(
                R"({{"dutyGroups": [{{"name": "HistoricalManagementDuties", "lastRunStart": "{0}", "lastRunEnd": "{0}"}}]}})",
                formatTime(kNow - kSecond)));
        case kServerSizes:
            for (const Server& server : servers) {
                int64_t numBytes = 0;
                for (const Segment& segment : segments) numBytes += holds(segment, server.name) ? segment.numBytes : 0;
                list.emplace_back(Json::Object{{"host", server.name.str()}, {"currSize", numBytes}});
            }
            return list;
        case kQueueSizes:
            for (const Server& server : servers) {
                const auto count = std::ranges::count(queue_, server.name, &QueueEntry::server);
                object.set(server.name.str(), Json::Object{{"segmentsToLoad", count},
                                                           {"segmentsToLoadSize", 1000 * count},
                                                           {"segmentsToDropSize", 0}});
            }
            return object;
        case kMissingAtLastRun: {
            std::map<std::string, int> ones;
            for (const Segment& segment : segments) ones[segment.id.dataSource.str()] = 1;
            for (const Server& server : servers) object.set(server.tier.str(), Json::Object(ones.begin(), ones.end()));
            return object;
        }
        case kAllDataSourceNames:
            for (const Segment& segment : segments) list.emplace_back(segment.id.dataSource.str());
            return list;
        case kUnusedSegments:
            for (const Segment& segment : segments) {
                if (segment.usage == Usage::kUnused && isInside(segment))
                    list.emplace_back(Json::Object{{"dataSegment", recordOf(segment)}});
            }
            return list;
        case kStoredSegments:
            for (const Segment& segment : segments) {
                if (segment.usage == Usage::kUsed && segment.id.dataSource == question.dataSource)
                    list.push_back(recordOf(segment));
            }
            return list;
        case kServedSegments:
            for (const Segment& segment : segments) {
                if (isInside(segment))
                    object.set(segment.id.str(),
                               Json::Object{{"metadata", recordOf(segment)},
                                            {"servers", Json::Array(segment.holders.begin(), segment.holders.end())}});
            }
            return Json::Object{{"some interval", object}};
        case kRuleHistory:
        case kConfigHistory:
        case kTasks:
        case kSupervisors: return list;
        default: return object;
    }
}

Answer ScriptedCluster::answer(const Question& question) const {
    for (const std::string& server : {question.server.str(), std::string()}) {
        if (const auto found = overrides.find({question.topic, server}); found != overrides.end()) return found->second;
    }
    Answer answer{.json = jsonAnswer(question), .time = kNow, .status = 200};
    if (question.topic == kUsedSegments) answer.segments = used(question.dataSource);
    if (question.topic == kFeed) {
        for (const Segment& segment : segments) {
            if (segment.id.dataSource == question.dataSource && holds(segment, question.server))
                answer.segments.push_back({segment});
        }
    }
    if (question.topic != kUsedRecord && question.topic != kAnyRecord) return answer;
    for (const Segment& segment : segments) {
        const bool isListed =
            segment.usage == Usage::kUsed || (segment.usage == Usage::kUnused && question.topic == kAnyRecord);
        if (isListed && segment.id.str() == question.segment) return answerOf(recordOf(segment).dump());
    }
    return refusal(404);
}

SnapshotBuilder ScriptedCluster::builderOf(bool isWhole) const {
    SnapshotBuilder builder;
    builder.apply(ServersListed{servers, Name("c:1"), Name("c:1")}, kNow);
    std::map<std::string, std::vector<SegmentSummary>> inventories;
    for (const Segment& segment : segments) {
        for (const std::string& holder : segment.holders) inventories[holder].push_back(segment);
    }
    for (const Server& server : servers) {
        const bool isRead = isWhole && !overrides.contains({kFeed, server.name.str()});
        builder.apply(isRead ? ClusterEvent(InventoryListed{server.name, inventories[server.name.str()]})
                             : InventoryLost{server.name, "It was not read."},
                      kNow);
    }
    builder.apply(isWhole ? ClusterEvent(UsedSegmentsListed{used({}), kNow})
                          : PartLost{PartLost::Part::kUsedSegments, "It was not read."},
                  kNow);
    builder.apply(QueuesListed{queue_}, kNow);
    return builder;
}

void ScriptedCluster::judge(const ClusterSnapshot& snapshot, const std::function<void(Inquiry&)>& judge) {
    Evidence evidence;
    asked.clear();
    while (true) {
        Inquiry inquiry(snapshot, evidence, kNow);
        judge(inquiry);
        if (inquiry.isComplete()) return;
        for (const Question& question : inquiry.wanted()) {
            asked.insert(question);
            evidence[question] = std::make_shared<Answer>(answer(question));
        }
    }
}

Explanation ScriptedCluster::explain(const SegmentId& id, bool isWhole, const ProbeOutcomes& probes) {
    Explanation explanation;
    judge(snapshot(isWhole),
          [&](Inquiry& inquiry) { explanation = henge::explain(inquiry, readingsOfSegmentId(id.str()), probes); });
    return explanation;
}

RangeExplanation ScriptedCluster::explain(const std::string& dataSource, std::string_view interval) {
    RangeExplanation range;
    judge(snapshot(false),
          [&](Inquiry& inquiry) { range = henge::explain(inquiry, Name(dataSource), parseInterval(interval), {}); });
    return range;
}

std::vector<Finding> ScriptedCluster::examine() {
    std::vector<Finding> findings;
    judge(snapshot(true), [&](Inquiry& inquiry) { findings = henge::examine(inquiry); });
    return findings;
}

}  // namespace henge
