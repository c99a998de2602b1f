#include "core/monitor/history/SnapshotDelta.h"

#include <numeric>
#include "core/monitor/history/HistoryCodec.h"

namespace henge {

namespace {

constexpr size_t kFrameBytes = size_t{256} << 10;
constexpr size_t kMaxCopies = 100'000;

enum ListIndex : uint8_t { kHead, kServers, kInventories, kQueue, kActivity, kSamples };
/// A frame is a series of these, each with its operands.
enum class Step : uint8_t { kPutRow, kEraseRow, kEditList };

void transfer(auto& io, MaybeConst<Freshness> auto& part) {
    io.choice(part.state, Freshness::State::kUnknown);
    io(part.asOf);
    io.prose(part.problem);
}

void transfer(auto& io, MaybeConst<ServerState> auto& server) {
    io.choice(server.role, ServerRole::kPeon);
    io(server.name, server.tier, server.priority, server.maxBytes, server.startedAt, server.isDiscovered,
       server.ramBytes, server.isLeader);
    io.prose(server.url);
    io.prose(server.unreachableBecause);
}

/// The subject of an entry about a segment is its id, which need not be spelled twice.
void transferSubject(HistoryEncoder& io, const auto& record) {
    const bool isId = record.segment && record.subject == record.segment->str();
    io(record.segment);
    io.prose(isId ? std::string_view() : record.subject);
}

void transferSubject(HistoryDecoder& io, auto& record) {
    io(record.segment, record.subject);
    if (record.segment && record.subject.empty()) record.subject = record.segment->str();
}

void transfer(auto& io, MaybeConst<QueueEntry> auto& entry) {
    io.choice(entry.action, std::max(SegmentAction::kLoad, SegmentAction::kDrop));
    io.choice(entry.stage, QueueEntry::Stage::kFailed);
    transferSubject(io, entry);
    io(entry.server, entry.numBytes, entry.progress, entry.firstSeenAt, entry.numAttempts);
    io.prose(entry.failure);
}

void transfer(auto& io, MaybeConst<Activity> auto& activity) {
    io.choice(activity.kind, Activity::Kind::kServerLeft);
    transferSubject(io, activity);
    io(activity.server, activity.serial, activity.time, activity.numBytes);
    io.prose(activity.detail);
}

void transfer(auto& io, MaybeConst<LoadSample> auto& sample) {
    io(sample.time, sample.numToLoad, sample.numToDrop, sample.copies.numSegments, sample.copies.numBytes);
}

template <class Records, class Part = std::identity>
std::vector<std::string> encodedEach(const Records& records, Part part = {}) {
    std::vector<std::string> list;
    list.reserve(records.size());
    HistoryEncoder encoder;
    for (const auto& record : records) {
        transfer(encoder, std::invoke(part, record));
        list.push_back(encoder.take());
    }
    return list;
}

template <class Record>
std::vector<Record> decodedEach(const std::vector<std::string>& list) {
    std::vector<Record> records(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
        HistoryDecoder decoder(list[i]);
        transfer(decoder, records[i]);
    }
    return records;
}

std::string encodedHead(const ClusterSnapshot& snapshot) {
    HistoryEncoder encoder;
    encoder(snapshot.isStandalone);
    for (const Freshness* part : {&snapshot.serverList, &snapshot.usedSegments, &snapshot.loadQueues})
        transfer(encoder, *part);
    for (const Millis time : snapshot.leaderChanges) encoder(time);
    return encoder.take();
}

void decodeHead(std::string_view bytes, ClusterSnapshot& snapshot) {
    HistoryDecoder decoder(bytes);
    decoder(snapshot.isStandalone);
    for (Freshness* part : {&snapshot.serverList, &snapshot.usedSegments, &snapshot.loadQueues})
        transfer(decoder, *part);
    while (!decoder.isAtEnd()) snapshot.leaderChanges.push_back(decoder.next<Millis>());
}

/// The new list's length, then runs of the old list as length and start, with a length of 0 before a new record.
void encodeEdit(HistoryEncoder& out, const std::vector<std::string>& before, const std::vector<std::string>& after) {
    absl::flat_hash_map<std::string_view, size_t, std::hash<std::string_view>> positions(before.size());
    for (size_t i = 0; i < before.size(); ++i) positions.emplace(before[i], i);
    std::vector<bool> isTaken(before.size());
    out(after.size());
    for (size_t i = 0; i < after.size();) {
        const auto found = positions.find(after[i]);
        const size_t start = found == positions.end() ? before.size() : found->second;
        size_t end = start;
        for (; end < before.size() && i < after.size() && !isTaken[end] && before[end] == after[i]; ++end, ++i)
            isTaken[end] = true;
        end > start ? out(end - start, start) : out(0, after[i++]);
    }
}

/// No old record is used twice, so each can be moved.
void applyEdit(HistoryDecoder& in, std::vector<std::string>& list) {
    std::vector<std::string> after;
    for (const auto size = in.next<size_t>(); after.size() < size;) {
        const size_t length = in.upTo(list.size());
        if (length == 0) {
            after.push_back(in.next<std::string>());
            continue;
        }
        const size_t start = in.upTo(list.size() - length);
        for (size_t i = start; i < start + length; ++i) {
            if (list[i].empty()) fail(ErrorCode::kCorrupt, "a list in it cannot be read");
            after.push_back(std::exchange(list[i], {}));
        }
    }
    list = std::move(after);
}

void encodeRow(HistoryEncoder& out, const SegmentRow& row) {
    out.choice(row.usage, Usage::kUnused);
    out(row.id, row.numBytes, row.numCorePartitions, row.isTombstone, row.numWantedCopies, row.firstSeenAt,
        row.servers.size());
    for (const Name server : row.servers) out(server);
}

SegmentRow decodeRow(HistoryDecoder& in) {
    SegmentRow row;
    in.choice(row.usage, Usage::kUnused);
    in(row.id, row.numBytes, row.numCorePartitions, row.isTombstone, row.numWantedCopies, row.firstSeenAt);
    for (size_t count = in.upTo(kMaxCopies); count > 0; --count) row.servers.push_back(in.next<Name>());
    return row;
}

bool isSame(const SegmentRow& left, const SegmentRow& right) {
    const auto fieldsOf = [](const SegmentRow& row) {
        return std::tie(row.numBytes, row.numCorePartitions, row.isTombstone, row.usage, row.numWantedCopies,
                        row.firstSeenAt);
    };
    return fieldsOf(left) == fieldsOf(right) && std::ranges::equal(left.servers, right.servers);
}

class RowCursor {
public:
    explicit RowCursor(const SegmentTable& table) : chunks_(table.chunks()) {}

    const SegmentRow* row() const { return chunk_ < chunks_.size() ? &(*chunks_[chunk_])[row_] : nullptr; }
    void nextRow() {
        if (++row_ == chunks_[chunk_]->size()) nextChunk();
    }
    void nextChunk() {
        ++chunk_;
        row_ = 0;
    }

private:
    const std::vector<std::shared_ptr<const SegmentTable::Chunk>>& chunks_;
    size_t chunk_ = 0;
    size_t row_ = 0;
};

void countHoldings(ClusterSnapshot& snapshot) {
    absl::flat_hash_map<const std::string*, ServerState*> historicals;
    for (ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical) historicals[&server.name.str()] = &server;
    }
    for (RowCursor cursor(snapshot.segments); const SegmentRow* row = cursor.row(); cursor.nextRow()) {
        for (const Name name : row->servers) {
            const auto found = historicals.find(&name.str());
            if (found == historicals.end()) fail(ErrorCode::kCorrupt, "a segment in it has an unknown server");
            auto& byDataSource = found->second->servedByDataSource;
            found->second->served.add(1, row->numBytes);
            // Rows come in order of datasource.
            byDataSource.try_emplace(byDataSource.end(), row->id.dataSource)->second.add(1, row->numBytes);
        }
    }
}

}  // namespace

void forEachChangedRow(const SegmentTable& before, const SegmentTable& after,
                       const std::function<void(const SegmentRow*, const SegmentRow*)>& visit) {
    RowCursor older(before);
    RowCursor newer(after);
    while (older.row() || newer.row()) {
        const SegmentRow* old = older.row();
        const SegmentRow* row = newer.row();
        if (old == row) {
            older.nextChunk();
            newer.nextChunk();
        } else if (old && row && old->id == row->id) {
            if (!isSame(*old, *row)) visit(old, row);
            older.nextRow();
            newer.nextRow();
        } else if (!row || (old && old->id < row->id)) {
            visit(old, nullptr);
            older.nextRow();
        } else {
            visit(nullptr, row);
            newer.nextRow();
        }
    }
}

void SnapshotDiffer::advance(std::shared_ptr<const ClusterSnapshot> snapshot,
                             const std::function<void(std::string_view)>& emit) {
    HistoryEncoder out;
    forEachChangedRow(last_->segments, snapshot->segments, [&](const SegmentRow* old, const SegmentRow* row) {
        out.choice(row ? Step::kPutRow : Step::kEraseRow, Step::kEditList);
        row ? encodeRow(out, *row) : out(old->id);
        if (out.size() >= kFrameBytes) emit(out.take());
    });
    const auto edit = [&](ListIndex index, std::vector<std::string> list) {
        if (list == lists_[index]) return;
        out.choice(Step::kEditList, Step::kEditList);
        out.choice(index, kSamples);
        encodeEdit(out, lists_[index], list);
        lists_[index] = std::move(list);
    };
    edit(kHead, {encodedHead(*snapshot)});
    edit(kServers, encodedEach(snapshot->servers));
    edit(kInventories, encodedEach(snapshot->servers, &ServerState::inventory));
    if (snapshot->queue != last_->queue) edit(kQueue, encodedEach(*snapshot->queue));
    if (snapshot->activity != last_->activity) edit(kActivity, encodedEach(*snapshot->activity));
    if (snapshot->samples != last_->samples) edit(kSamples, encodedEach(*snapshot->samples));
    if (!out.isEmpty()) emit(out.take());
    last_ = std::move(snapshot);
}

void SnapshotPatcher::apply(std::string_view frame) {
    for (HistoryDecoder in(frame); !in.isAtEnd();) {
        Step step{};
        in.choice(step, Step::kEditList);
        if (step == Step::kEditList) {
            applyEdit(in, lists_[in.upTo(kSamples)]);
        } else {
            // The ledger removes a row that is neither used nor served.
            ledger_.restore(step == Step::kPutRow ? decodeRow(in) : SegmentRow{{in.next<SegmentId>()}});
        }
    }
}

ClusterSnapshot SnapshotPatcher::finish() {
    if (lists_[kHead].size() != 1 || lists_[kServers].size() != lists_[kInventories].size())
        fail(ErrorCode::kCorrupt, "a checkpoint in it is incomplete");
    ClusterSnapshot snapshot;
    decodeHead(lists_[kHead].front(), snapshot);
    snapshot.servers = decodedEach<ServerState>(lists_[kServers]);
    const std::vector<Freshness> inventories = decodedEach<Freshness>(lists_[kInventories]);
    for (size_t i = 0; i < inventories.size(); ++i) snapshot.servers[i].inventory = inventories[i];
    snapshot.queue = std::make_shared<std::vector<QueueEntry>>(decodedEach<QueueEntry>(lists_[kQueue]));
    snapshot.activity = std::make_shared<std::vector<Activity>>(decodedEach<Activity>(lists_[kActivity]));
    snapshot.samples = std::make_shared<std::vector<LoadSample>>(decodedEach<LoadSample>(lists_[kSamples]));
    ledger_.publishTo(snapshot);
    countHoldings(snapshot);
    return snapshot;
}

}  // namespace henge
