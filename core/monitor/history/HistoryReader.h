#pragma once

#include <stop_token>
#include "core/monitor/history/HistoryFile.h"
#include "core/monitor/history/Journal.h"

namespace henge {

/// Reads a history, also while it is written. One thread at a time may call. All of it throws.
class HistoryReader {
public:
    /// An answer says nothing of a moment that is later by more than this.
    static constexpr Millis kLongestEvidenceAge = 2 * kMinute;

    explicit HistoryReader(const Path& path) : file_(path, HistoryFile::Access::kRead) {}

    std::string title() const;
    /// The times that were watched, in order and with their ends included.
    std::vector<Interval> watchedTimes() const;
    int64_t numBytes() const { return file_.numBytesInUse(); }

    /// `moment` must lie in one of the watched times.
    std::shared_ptr<const ClusterSnapshot> snapshotAt(Millis moment, const std::stop_token& stop = {}) const;

    /// The latest answer up to `moment`, to this question or to one about a wider interval.
    std::optional<Answer> answerAt(const Question& question, Millis moment) const;

    /// Hands over the entries after `position` in order, and returns the new position. The first is 0.
    int64_t readJournal(int64_t position, const std::function<void(JournalEntry)>& visit,
                        const std::stop_token& stop = {}) const;

    /// Writes a compact copy, which replaces `target` only once it is whole.
    void copyTo(const Path& target) const;

private:
    HistoryFile file_;
};

}  // namespace henge
