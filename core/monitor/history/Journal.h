#pragma once

#include <deque>
#include <functional>
#include <span>
#include "core/model/Evidence.h"

namespace henge {

/// One line of the `events` page.
struct JournalEntry {
    /// The numbers are in the files.
    enum class Kind : uint8_t {
        kLoaded,
        kDropped,
        kMoved,
        kFailed,
        kArrived,
        kLeft,
        kLeader,
        kRules,
        kSetting,
        kWatching
    };

    Kind kind = Kind::kLoaded;
    Millis time = 0;
    /// For a move, where it went.
    Name server;
    ServerRole role = ServerRole::kHistorical;
    std::optional<SegmentId> segment;
    int64_t numBytes = -1;
    /// For what is not about a segment: a path, a datasource, a setting.
    std::string subject;
    std::string detail;
    /// Set by reading: the first moment of the history that shows its effect, and its place in the file.
    Millis recordedAt = 0;
    std::pair<int64_t, int64_t> place;
};

/// "Loaded"
std::string_view kindName(JournalEntry::Kind kind);

std::string encodeJournal(std::span<const JournalEntry> entries);
/// Throws kCorrupt.
std::vector<JournalEntry> decodeJournal(std::string_view bytes);

/// Tells what happened from one snapshot or answer to the next.
class Chronicler {
public:
    using Note = std::function<void(JournalEntry)>;

    static constexpr size_t kMaxRecentLoads = 50'000;

    explicit Chronicler(Note note) : note_(std::move(note)) {}

    void take(std::shared_ptr<const ClusterSnapshot> snapshot, Millis time);
    void take(const Question& question, const Answer& answer);

private:
    void noteCopy(JournalEntry entry, const ClusterSnapshot& snapshot);
    void noteActivity(const Activity& activity, const ClusterSnapshot& snapshot);
    /// For a burst that overflowed the snapshot's list of activity.
    void noteDifferences(const ClusterSnapshot& snapshot, Millis time);
    void noteLeaders(const ClusterSnapshot& snapshot, Millis time);

    Note note_;
    std::shared_ptr<const ClusterSnapshot> last_;
    std::map<SegmentId, std::pair<Name, Millis>> recentLoads_;
    std::deque<std::pair<SegmentId, Millis>> loadOrder_;
    std::map<Question::Topic, Json> lastAnswers_;
};

}  // namespace henge
