#pragma once

#include "core/monitor/history/HistoryFile.h"
#include "core/monitor/history/Journal.h"
#include "core/monitor/history/SnapshotDelta.h"

namespace henge {

/// Adds to a history. It has no clock or thread; one thread at a time may call. All of it throws.
///
/// A history is a row of epochs, each a checkpoint and the changes after it. The oldest epochs go when the file
/// outgrows its limit, but never the last.
class HistoryWriter {
public:
    HistoryWriter(const Path& path, HistoryFile::Access access, std::string_view title, int64_t maxBytes);

    void write(const std::shared_ptr<const ClusterSnapshot>& snapshot, Millis time);
    /// Takes the answers that it has not seen yet.
    void write(const Evidence& evidence, Millis time);

    bool hasUncommitted() const { return isInTransaction_; }
    /// Makes all so far survive a kill, and notes that it held until `time`.
    void commit(Millis time);

private:
    /// Never runs backwards, though the machine's clock may.
    void setTime(Millis time) { time_ = std::max(time_, time); }
    void beginTransaction();
    /// Counts the bytes, too.
    std::string stored(std::string_view bytes);
    void beginEpoch();
    void writeFrames();
    void writeJournal();
    void cutToSize();

    HistoryFile file_;
    int64_t maxBytes_;
    Millis time_ = 0;
    bool isInTransaction_ = false;
    int64_t epoch_ = 0;
    int64_t checkpointBytes_ = 0;
    int64_t epochBytes_ = 0;
    std::shared_ptr<const ClusterSnapshot> snapshot_;
    SnapshotDiffer differ_;
    std::vector<JournalEntry> entries_;
    Chronicler chronicler_;
    std::map<Question, std::weak_ptr<const Answer>> seen_;
    /// Those of this epoch, by their hash, so that an answer that repeats is stored once.
    std::map<size_t, int64_t> bodies_;
};

}  // namespace henge
