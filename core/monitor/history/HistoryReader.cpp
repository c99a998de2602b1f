#include "core/monitor/history/HistoryReader.h"

#include "core/monitor/history/RecordedEvidence.h"
#include "core/monitor/history/SnapshotDelta.h"

namespace henge {

namespace {

/// The year 10000.
constexpr Millis kLatestTime = 253'402'300'800'000;

/// The decoders do not know which file they read.
template <class Read>
auto decoding(const HistoryFile& file, Read read) {
    try {
        return read();
    } catch (const Failure& failure) {
        if (failure.error().code != ErrorCode::kCorrupt) throw;
        fail(ErrorCode::kCorrupt, "{} is damaged: {}.", file.path().string(), failure.what());
    }
}

void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) fail(ErrorCode::kCancelled, "It was cancelled.");
}

}  // namespace

std::string HistoryReader::title() const {
    auto row = file_.query("SELECT title FROM source");
    return row.step() ? std::string(row.bytes(0)) : std::string();
}

std::vector<Interval> HistoryReader::watchedTimes() const {
    std::vector<Interval> times;
    for (auto rows = file_.query("SELECT start, last FROM epochs ORDER BY id"); rows.step();) {
        const Interval epoch{rows.integer(0), rows.integer(1)};
        if (epoch.start < (times.empty() ? 0 : times.back().end) || epoch.end < epoch.start || epoch.end > kLatestTime)
            fail(ErrorCode::kCorrupt, "{} is damaged: its times are out of order.", file_.path().string());
        if (!times.empty() && times.back().end == epoch.start) {
            times.back().end = epoch.end;
        } else {
            times.push_back(epoch);
        }
    }
    return times;
}

std::shared_ptr<const ClusterSnapshot> HistoryReader::snapshotAt(Millis moment, const std::stop_token& stop) const {
    // While this query is open, the writer's cuts do not show.
    auto epoch = file_.query("SELECT id, firstFrame FROM epochs WHERE start <= ? ORDER BY id DESC LIMIT 1", moment);
    if (!epoch.step()) fail(ErrorCode::kUnavailable, "The history no longer reaches back to {}.", formatTime(moment));
    SnapshotPatcher patcher;
    auto frames = file_.query("SELECT epoch, time, data FROM frames WHERE id >= ? ORDER BY id", epoch.integer(1));
    while (frames.step() && frames.integer(0) == epoch.integer(0) && frames.integer(1) <= moment) {
        throwIfStopped(stop);
        decoding(file_, [&] { patcher.apply(frames.inflated(2)); });
    }
    ClusterSnapshot snapshot = decoding(file_, [&] { return patcher.finish(); });
    snapshot.revision = snapshot.segmentsRevision = moment;
    return std::make_shared<const ClusterSnapshot>(std::move(snapshot));
}

std::optional<Answer> HistoryReader::answerAt(const Question& question, Millis moment) const {
    const std::optional<std::string> filing = filingOf(question);
    if (!filing) return std::nullopt;
    auto rows = file_.query(
        "SELECT time, since, until, clockLead, (SELECT data FROM bodies WHERE id = body) FROM answers "
        "WHERE question = ? AND time BETWEEN ? AND ? AND since <= ? AND until >= ? ORDER BY time DESC",
        *filing, moment - kLongestEvidenceAge, moment, question.interval.start, question.interval.end);
    while (rows.step()) {
        Answer answer = decoding(file_, [&] { return decodeAnswer(rows.inflated(4)); });
        answer.time = rows.integer(0);
        answer.clockLead = rows.integer(3);
        if (Interval{rows.integer(1), rows.integer(2)} == question.interval) return answer;
        if (std::optional<Answer> part = narrowed(std::move(answer), question)) return part;
    }
    return std::nullopt;
}

int64_t HistoryReader::readJournal(int64_t position, const std::function<void(JournalEntry)>& visit,
                                   const std::stop_token& stop) const {
    for (auto rows = file_.query("SELECT id, time, data FROM journal WHERE id > ? ORDER BY id", position);
         rows.step();) {
        throwIfStopped(stop);
        position = rows.integer(0);
        int64_t number = 0;
        for (JournalEntry& entry : decoding(file_, [&] { return decodeJournal(rows.inflated(2)); })) {
            entry.recordedAt = rows.integer(1);
            entry.place = {position, number++};
            visit(std::move(entry));
        }
    }
    return position;
}

void HistoryReader::copyTo(const Path& target) const {
    if (std::filesystem::exists(target) && std::filesystem::equivalent(target, file_.path()))
        fail(ErrorCode::kInvalidInput, "{} is the history itself; choose another name.", target.string());
    const TemporaryFolder folder(std::filesystem::absolute(target).parent_path());
    const Path copy = folder.path() / "copy";
    file_.run("VACUUM INTO CAST(? AS TEXT)", copy.string());
    std::filesystem::rename(copy, target);
}

}  // namespace henge
