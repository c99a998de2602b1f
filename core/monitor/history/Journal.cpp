#include "core/monitor/history/Journal.h"

#include <set>
#include "core/base/Text.h"
#include "core/model/SegmentFlow.h"
#include "core/monitor/history/HistoryCodec.h"
#include "core/monitor/history/Redaction.h"
#include "core/monitor/history/SnapshotDelta.h"

namespace henge {

namespace {

using Kind = JournalEntry::Kind;

constexpr size_t kMaxValueBytes = 1000;

void transfer(auto& io, MaybeConst<JournalEntry> auto& entry) {
    io.choice(entry.kind, Kind::kWatching);
    io.choice(entry.role, ServerRole::kPeon);
    io(entry.time, entry.server, entry.segment, entry.numBytes);
    io.prose(entry.subject);
    io.prose(entry.detail);
}

uint64_t lastSerialOf(const ClusterSnapshot& snapshot) {
    return snapshot.activity->empty() ? 0 : snapshot.activity->back().serial;
}

Name leaderOf(const ClusterSnapshot& snapshot, ServerRole role) {
    const auto leader = std::ranges::find_if(
        snapshot.servers, [&](const ServerState& server) { return server.role == role && server.isLeader; });
    return leader == snapshot.servers.end() ? Name() : leader->name;
}

ServerRole roleNamed(std::string_view name) {
    for (int number = 0; number <= static_cast<int>(ServerRole::kPeon); ++number) {
        if (roleName(static_cast<ServerRole>(number)) == name) return static_cast<ServerRole>(number);
    }
    return ServerRole::kHistorical;
}

/// Druid lists the members of a set in any order.
bool isSameSetting(const Json& left, const Json& right) {
    return left.isArray() && right.isArray() ? std::ranges::is_permutation(left.asArray(), right.asArray())
                                             : left == right;
}

std::string shown(const Json& value) { return value.isNull() ? "none" : shortened(value.dump(), kMaxValueBytes); }

}  // namespace

std::string_view kindName(Kind kind) {
    constexpr std::array kNames{"Loaded", "Dropped", "Moved", "Failed",  "Arrived",
                                "Left",   "Leader",  "Rules", "Setting", "Watching"};
    return kNames[static_cast<size_t>(kind)];
}

std::string encodeJournal(std::span<const JournalEntry> entries) {
    HistoryEncoder encoder;
    for (const JournalEntry& entry : entries) transfer(encoder, entry);
    return encoder.take();
}

std::vector<JournalEntry> decodeJournal(std::string_view bytes) {
    std::vector<JournalEntry> entries;
    for (HistoryDecoder decoder(bytes); !decoder.isAtEnd();) transfer(decoder, entries.emplace_back());
    return entries;
}

void Chronicler::take(std::shared_ptr<const ClusterSnapshot> snapshot, Millis time) {
    const uint64_t lastSerial = last_ ? lastSerialOf(*last_) : 0;
    if (!last_)
        note_({.kind = Kind::kWatching,
               .time = snapshot->activity->empty() ? time : snapshot->activity->front().time,
               .detail = "Henge began to watch"});
    const bool hasOverflowed = last_ && lastSerialOf(*snapshot) - lastSerial > snapshot->activity->size();
    if (hasOverflowed) noteDifferences(*snapshot, time);
    for (const Activity& activity : *snapshot->activity) {
        if (activity.serial > lastSerial && (!hasOverflowed || activity.kind == Activity::Kind::kFailed))
            noteActivity(activity, *snapshot);
    }
    if (last_) noteLeaders(*snapshot, time);
    last_ = std::move(snapshot);
}

void Chronicler::noteActivity(const Activity& activity, const ClusterSnapshot& snapshot) {
    // In the order of Activity::Kind.
    constexpr std::array kKinds{Kind::kLoaded, Kind::kDropped, Kind::kFailed, Kind::kArrived, Kind::kLeft};
    JournalEntry entry{.kind = kKinds[static_cast<size_t>(activity.kind)],
                       .time = activity.time,
                       .server = activity.server,
                       .segment = activity.segment,
                       .numBytes = activity.numBytes,
                       .detail = activity.detail};
    if (entry.kind == Kind::kLoaded || entry.kind == Kind::kDropped) return noteCopy(std::move(entry), snapshot);
    if (entry.kind != Kind::kFailed) {
        entry.role = roleNamed(activity.subject);
    } else if (!entry.segment) {
        entry.subject = activity.subject;
    }
    note_(std::move(entry));
}

void Chronicler::noteCopy(JournalEntry entry, const ClusterSnapshot& snapshot) {
    while (!loadOrder_.empty() &&
           (loadOrder_.size() >= kMaxRecentLoads || loadOrder_.front().second < entry.time - kLongestMove)) {
        const auto oldest = recentLoads_.find(loadOrder_.front().first);
        if (oldest != recentLoads_.end() && oldest->second.second == loadOrder_.front().second)
            recentLoads_.erase(oldest);
        loadOrder_.pop_front();
    }
    if (entry.kind == Kind::kLoaded) {
        recentLoads_[*entry.segment] = {entry.server, entry.time};
        loadOrder_.emplace_back(*entry.segment, entry.time);
    } else if (const auto load = recentLoads_.extract(*entry.segment)) {
        const ServerState* from = snapshot.findHistorical(entry.server);
        const ServerState* to = snapshot.findHistorical(load.mapped().first);
        const SegmentRow* row = snapshot.segments.find(*entry.segment);
        if (from && to && from->tier == to->tier && from != to && row && row->isServedBy(to->name) &&
            row->usage != Usage::kUnused) {
            entry.kind = Kind::kMoved;
            entry.server = to->name;
            entry.detail = "from " + from->name.str();
        }
    }
    note_(std::move(entry));
}

void Chronicler::noteDifferences(const ClusterSnapshot& snapshot, Millis time) {
    const auto noteMissing = [&](const ClusterSnapshot& here, const ClusterSnapshot& there, Kind kind) {
        std::set<std::pair<ServerRole, Name>> others;
        for (const ServerState& server : there.servers) others.emplace(server.role, server.name);
        for (const ServerState& server : here.servers) {
            if (!others.contains({server.role, server.name})) note_({kind, time, server.name, server.role});
        }
    };
    noteMissing(*last_, snapshot, Kind::kLeft);
    noteMissing(snapshot, *last_, Kind::kArrived);

    // What a server brings along, or takes with it, is no load or drop.
    const auto noteCopies = [&](const SegmentRow* here, const SegmentRow* there, Kind kind) {
        if (!here) return;
        for (const Name server : here->servers) {
            if (there && there->isServedBy(server)) continue;
            const ServerState* before = last_->findHistorical(server);
            if (before && before->inventory.hasData() && snapshot.findHistorical(server))
                noteCopy(
                    {.kind = kind, .time = time, .server = server, .segment = here->id, .numBytes = here->numBytes},
                    snapshot);
        }
    };
    forEachChangedRow(last_->segments, snapshot.segments, [&](const SegmentRow* old, const SegmentRow* row) {
        noteCopies(row, old, Kind::kLoaded);
        noteCopies(old, row, Kind::kDropped);
    });
}

void Chronicler::noteLeaders(const ClusterSnapshot& snapshot, Millis time) {
    for (const ServerRole role : {ServerRole::kCoordinator, ServerRole::kOverlord}) {
        const Name before = leaderOf(*last_, role);
        const Name leader = leaderOf(snapshot, role);
        if (leader == before) continue;
        note_({.kind = Kind::kLeader,
               .time = time,
               .server = leader.isEmpty() ? before : leader,
               .role = role,
               .detail = leader.isEmpty()   ? "no longer leads, and none does"
                         : before.isEmpty() ? "leads"
                                            : "leads in place of " + before.str()});
    }
}

void Chronicler::take(const Question& question, const Answer& answer) {
    const bool isRules = question.topic == Question::Topic::kRules;
    if ((!isRules && question.topic != Question::Topic::kDynamicConfig) || !answer.isRead() || !answer.json.isObject())
        return;
    const Json before = std::exchange(lastAnswers_[question.topic], withoutSecrets(answer.json));
    const Json& after = lastAnswers_[question.topic];
    if (before.isNull() || before == after) return;
    std::map<std::string_view, std::pair<Json, Json>> members;
    for (const auto& [key, value] : before.asObject()) members[key].first = value;
    for (const auto& [key, value] : after.asObject()) members[key].second = value;
    for (const auto& [key, values] : members) {
        const auto& [old, value] = values;
        if (isRules ? old == value : isSameSetting(old, value)) continue;
        note_({.kind = isRules ? Kind::kRules : Kind::kSetting,
               .time = answer.time,
               .server = question.server,
               .role = ServerRole::kCoordinator,
               .subject = std::string(key),
               .detail = fmt::format("now {}, was {}", shown(value), shown(old))});
    }
}

}  // namespace henge
