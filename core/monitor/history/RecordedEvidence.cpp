#include "core/monitor/history/RecordedEvidence.h"

#include "core/base/JsonParser.h"
#include "core/model/ListedRecord.h"
#include "core/monitor/history/HistoryCodec.h"
#include "core/monitor/history/Redaction.h"

namespace henge {

namespace {

using enum Question::Topic;

/// The names are in the files. A topic that is not listed is not recorded, since nobody has checked it for secrets.
/// The used segments are in the snapshots already.
constexpr std::pair<Question::Topic, std::string_view> kRecordedTopics[] = {{kIsLeader, "isLeader"},
                                                                            {kRules, "rules"},
                                                                            {kDynamicConfig, "config"},
                                                                            {kRuns, "runs"},
                                                                            {kServerSizes, "serverSizes"},
                                                                            {kQueueSizes, "queueSizes"},
                                                                            {kMissingAtLastRun, "missing"},
                                                                            {kAllDataSourceNames, "names"},
                                                                            {kRuleHistory, "ruleHistory"},
                                                                            {kConfigHistory, "configHistory"},
                                                                            {kUnusedSegments, "unused"},
                                                                            {kServedSegments, "served"},
                                                                            {kStoredSegments, "stored"},
                                                                            {kUsedRecord, "usedRecord"},
                                                                            {kAnyRecord, "anyRecord"},
                                                                            {kTasks, "tasks"},
                                                                            {kSupervisors, "supervisors"},
                                                                            {kRoutes, "routes"},
                                                                            {kFeed, "feed"},
                                                                            {kLoadCapabilities, "capabilities"},
                                                                            {kProperties, "properties"},
                                                                            {kPropertiesIfUp, "propertiesIfUp"},
                                                                            {kSyncs, "syncs"},
                                                                            {kStatus, "status"},
                                                                            {kSegmentFolders, "segmentFolders"},
                                                                            {kQueueFolders, "queueFolders"}};

void transferHead(auto& io, MaybeConst<Answer> auto& answer) {
    io.choice(answer.outcome, Answer::Outcome::kUnreachable);
    io(answer.status);
    io.prose(answer.problem);
}

void transfer(auto& io, MaybeConst<UsedSegment> auto& segment) {
    io(segment.id, segment.numBytes, segment.numCorePartitions, segment.isTombstone, segment.isOvershadowed,
       segment.numWantedCopies);
}

Json narrowedJson(const Json& json, const Question& question) {
    const Interval& wanted = question.interval;
    if (question.topic == kServedSegments) {
        Json::Object intervals = json.asObject();
        std::erase_if(intervals, [&](const auto& member) { return !wanted.contains(parseInterval(member.first)); });
        return intervals;
    }
    Json::Array kept;
    for (const Json& entry : json.asArray()) {
        const Interval interval = parseInterval(recordIn(entry).text("interval"));
        if (question.topic == kUnusedSegments ? !wanted.contains(interval) : !wanted.overlaps(interval)) continue;
        kept.push_back(entry);
        if (question.topic == kRoutes) kept.back().set("interval", formatInterval(interval.clippedTo(wanted)));
    }
    return kept;
}

}  // namespace

std::optional<std::string> filingOf(const Question& question) {
    for (const auto& [topic, name] : kRecordedTopics) {
        if (topic != question.topic) continue;
        HistoryEncoder encoder;
        encoder(name, question.server, question.dataSource, question.segment);
        return encoder.take();
    }
    return std::nullopt;
}

std::string encodeAnswer(Question::Topic topic, const Answer& answer) {
    HistoryEncoder encoder;
    transferHead(encoder, answer);
    const bool isProperties = topic == kProperties || topic == kPropertiesIfUp;
    encoder((isProperties ? withoutSecrets(harmlessProperties(answer.json)) : withoutSecrets(answer.json)).dump());
    for (const UsedSegment& segment : answer.segments) transfer(encoder, segment);
    return encoder.take();
}

Answer decodeAnswer(std::string_view bytes) {
    HistoryDecoder decoder(bytes);
    Answer answer;
    transferHead(decoder, answer);
    const Result<Json> json = attempt([&] { return parseJson(decoder.next<std::string>()); });
    if (!json) fail(ErrorCode::kCorrupt, "an answer in it cannot be read");
    answer.json = *json;
    while (!decoder.isAtEnd()) transfer(decoder, answer.segments.emplace_back());
    return answer;
}

std::optional<Answer> narrowed(Answer wider, const Question& question) {
    if (!wider.isRead()) return wider;
    if (question.topic == kUnusedSegments && wider.json.isArray() &&
        std::ssize(wider.json.asArray()) >= Question::kMaxUnused)
        return std::nullopt;
    Result<Json> json = attempt([&] { return narrowedJson(wider.json, question); });
    if (!json) return std::nullopt;
    wider.json = std::move(*json);
    return wider;
}

}  // namespace henge
