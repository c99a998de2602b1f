#pragma once

#include <absl/container/flat_hash_map.h>
#include <array>
#include "core/diagnosis/SegmentState.h"

namespace henge {

/// Every word must occur, in either case, in a segment's id, its state, one of its servers, or "queued" if it is.
/// It remembers what it learns of each name and time, so it is for one thread, and quickest in the order of ids.
class SegmentFilter {
public:
    /// Words past the 64th are left out.
    explicit SegmentFilter(std::string_view text);

    bool accepts(const SegmentRow& row, SegmentState state, bool isQueued);

private:
    /// A bit for each word.
    using Words = uint64_t;

    static constexpr int kServerSlotBits = 12;

    struct Piece {
        Words words = 0;
        std::string lowerText;
    };

    Words wordsIn(std::string_view lowerText, Words wanted) const;
    /// Leaves the text in `lower_`.
    Words wordsInAnyCase(std::string_view text, Words wanted);
    Words wordsInServer(Name server);
    const Piece& pieceOf(Millis time);
    void takeStem(const SegmentId& id);
    Words wordsInId(const SegmentId& id, Words wanted);

    std::vector<std::string> words_;
    Words all_ = 0;
    /// Those with an underscore, which can reach from one part of an id into the next.
    Words spanning_ = 0;
    /// Those that can end in a partition's number.
    Words numbered_ = 0;
    Words queued_ = 0;
    std::array<Words, static_cast<size_t>(SegmentState::kServed) + 1> byState_{};
    /// By a hash of the name's address; a newcomer takes the slot.
    std::vector<std::pair<const std::string*, Words>> byServer_{size_t{1} << kServerSlotBits};
    std::string lower_;
    absl::flat_hash_map<Millis, Piece> byTime_;

    /// The last id without its partition, and what it holds.
    std::optional<SegmentId> stem_;
    Words stemWords_ = 0;
    std::string stemText_;
    Piece dataSource_;
    /// The words that some partition's number would complete.
    Words completable_ = 0;
};

}  // namespace henge
