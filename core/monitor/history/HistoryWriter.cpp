#include "core/monitor/history/HistoryWriter.h"

#include "core/monitor/history/HistoryReader.h"
#include "core/monitor/history/RecordedEvidence.h"
#include "core/monitor/history/Redaction.h"

namespace henge {

namespace {

constexpr size_t kMaxEntriesTogether = 4096;
/// About what SQLite needs for a row besides its data.
constexpr int64_t kRowBytes = 40;
constexpr int64_t kUsualEpochBytes = int64_t{1} << 20;
constexpr int64_t kFewestEpochs = 16;

}  // namespace

HistoryWriter::HistoryWriter(const Path& path, HistoryFile::Access access, std::string_view title, int64_t maxBytes)
    : file_(path, access),
      maxBytes_(maxBytes),
      time_(file_.run("SELECT max(last) FROM epochs")),
      chronicler_([this](JournalEntry entry) {
          entries_.push_back(std::move(entry));
          if (entries_.size() == kMaxEntriesTogether) writeJournal();
      }) {
    beginTransaction();
    file_.run("DELETE FROM source");
    file_.run("INSERT INTO source VALUES(?)", withoutSecrets(title));
}

void HistoryWriter::beginTransaction() {
    if (!std::exchange(isInTransaction_, true)) file_.run("BEGIN IMMEDIATE");
}

std::string HistoryWriter::stored(std::string_view bytes) {
    beginTransaction();
    std::string compressed = HistoryFile::compressed(bytes);
    epochBytes_ += std::ssize(compressed) + kRowBytes;
    return compressed;
}

void HistoryWriter::write(const std::shared_ptr<const ClusterSnapshot>& snapshot, Millis time) {
    if (snapshot == snapshot_ || !snapshot->serverList.hasData()) return;
    setTime(time);
    snapshot_ = snapshot;
    epoch_ == 0 ? beginEpoch() : writeFrames();
    chronicler_.take(snapshot, time_);
    writeJournal();
}

void HistoryWriter::beginEpoch() {
    beginTransaction();
    file_.run("INSERT INTO epochs(start, last, firstFrame) SELECT ?1, ?1, ifnull(max(id), 0) + 1 FROM frames", time_);
    epoch_ = file_.lastRowId();
    differ_ = {};
    bodies_.clear();
    epochBytes_ = 0;
    writeFrames();
    checkpointBytes_ = std::exchange(epochBytes_, 0);
}

void HistoryWriter::writeFrames() {
    differ_.advance(snapshot_, [this](std::string_view frame) {
        file_.run("INSERT INTO frames(epoch, time, data) VALUES(?, ?, ?)", epoch_, time_, stored(frame));
    });
}

void HistoryWriter::writeJournal() {
    if (entries_.empty()) return;
    file_.run("INSERT INTO journal(time, data) VALUES(?, ?)", time_, stored(encodeJournal(entries_)));
    entries_.clear();
}

void HistoryWriter::write(const Evidence& evidence, Millis time) {
    if (epoch_ == 0) return;
    setTime(time);
    std::erase_if(seen_, [&](const auto& each) { return !evidence.contains(each.first); });
    for (const auto& [question, answer] : evidence) {
        if (std::exchange(seen_[question], answer).lock() == answer) continue;
        const std::optional<std::string> filing = filingOf(question);
        if (!filing) continue;
        beginTransaction();
        const std::string body = encodeAnswer(question.topic, *answer);
        int64_t& bodyId = bodies_[std::hash<std::string>()(body)];
        if (bodyId == 0) {
            file_.run("INSERT INTO bodies(data) VALUES(?)", stored(body));
            bodyId = file_.lastRowId();
        }
        file_.run("REPLACE INTO answers VALUES(?, ?, ?, ?, ?, ?)", *filing, answer->time, question.interval.start,
                  question.interval.end, answer->clockLead, bodyId);
        epochBytes_ += std::ssize(*filing) + kRowBytes;
        chronicler_.take(question, *answer);
    }
    writeJournal();
}

void HistoryWriter::commit(Millis time) {
    setTime(time);
    beginTransaction();
    file_.run("UPDATE epochs SET last = ? WHERE id = ?", time_, epoch_);
    // This bounds both a seek and the share of the file that checkpoints take.
    if (epoch_ != 0 &&
        epochBytes_ > std::max(2 * checkpointBytes_, std::min(kUsualEpochBytes, maxBytes_ / kFewestEpochs)))
        beginEpoch();
    cutToSize();
    file_.run("COMMIT");
    isInTransaction_ = false;
}

void HistoryWriter::cutToSize() {
    // The rest is room for what comes before the next commit.
    while (file_.numBytesInUse() + checkpointBytes_ > maxBytes_ - maxBytes_ / kFewestEpochs) {
        const int64_t second = file_.run("SELECT id FROM epochs ORDER BY id LIMIT 1 OFFSET 1");
        if (second == 0) return;
        const Millis start = file_.run("SELECT start FROM epochs WHERE id = ?", second);
        file_.run("DELETE FROM frames WHERE id < (SELECT firstFrame FROM epochs WHERE id = ?)", second);
        file_.run("DELETE FROM epochs WHERE id < ?", second);
        file_.run("DELETE FROM journal WHERE time < ?", start);
        file_.run("DELETE FROM answers WHERE time < ?", start - HistoryReader::kLongestEvidenceAge);
        file_.run("DELETE FROM bodies WHERE id NOT IN (SELECT body FROM answers)");
        bodies_.clear();
    }
}

}  // namespace henge
