#include "core/diagnosis/search/SegmentFilter.h"

#include <absl/strings/str_cat.h>
#include "core/base/Text.h"

namespace henge {

SegmentFilter::SegmentFilter(std::string_view text) {
    for (const std::string_view word : split(text, ' ')) {
        if (word.empty() || words_.size() == 64) continue;
        const Words bit = Words{1} << words_.size();
        const size_t beforeDigits = word.find_last_not_of("0123456789");
        all_ |= bit;
        if (word.find('_') != std::string_view::npos) spanning_ |= bit;
        if (beforeDigits == std::string_view::npos || word[beforeDigits] == '_') numbered_ |= bit;
        words_.push_back(asciiLower(word));
    }
    queued_ = wordsIn("queued", all_);
    for (size_t state = 0; state < byState_.size(); ++state)
        byState_[state] = pieceOf(stateName(SegmentState(state))).words;
}

SegmentFilter::Words SegmentFilter::wordsIn(std::string_view lowerText, Words wanted) const {
    Words found = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int index = std::countr_zero(wanted);
        if (lowerText.find(words_[index]) != std::string_view::npos) found |= Words{1} << index;
    }
    return found;
}

SegmentFilter::Piece SegmentFilter::pieceOf(std::string_view text) const {
    Piece piece{asciiLower(text)};
    piece.words = wordsIn(piece.lowerText, all_);
    return piece;
}

const SegmentFilter::Piece& SegmentFilter::pieceOf(Name name) {
    const auto [entry, isNew] = byName_.try_emplace(&name.str());
    return isNew ? entry->second = pieceOf(name.str()) : entry->second;
}

const SegmentFilter::Piece& SegmentFilter::pieceOf(Millis time) {
    const auto [entry, isNew] = byTime_.try_emplace(time);
    return isNew ? entry->second = pieceOf(formatTime(time)) : entry->second;
}

SegmentFilter::Words SegmentFilter::wordsInId(const SegmentId& id, Words wanted) {
    if (!stem_ || id.interval != stem_->interval || id.version != stem_->version ||
        id.dataSource != stem_->dataSource) {
        stem_ = id;
        stemWords_ = 0;
        stemText_.clear();
        const auto add = [&](const Piece& piece) {
            stemWords_ |= piece.words;
            if (spanning_ != 0) stemText_.append(piece.lowerText).push_back('_');
        };
        add(pieceOf(id.dataSource));
        add(pieceOf(id.interval.start));
        add(pieceOf(id.interval.end));
        add(pieceOf(id.version));
        if (spanning_ != 0) stemWords_ |= wordsIn({stemText_.data(), stemText_.size() - 1}, spanning_ & ~stemWords_);
    }
    const Words open = wanted & ~stemWords_;
    if (id.partition == 0 || open == 0 || (open & ~numbered_) != 0) return stemWords_;

    const size_t stemLength = stemText_.size();
    absl::StrAppend(&stemText_, id.partition);
    Words found = stemWords_;
    for (Words left = open; left != 0; left &= left - 1) {
        const size_t reach = std::min(words_[std::countr_zero(left)].size(), stemLength);
        found |= wordsIn(std::string_view(stemText_).substr(stemLength - reach), left & -left);
    }
    stemText_.resize(stemLength);
    return found;
}

bool SegmentFilter::accepts(const SegmentRow& row, SegmentState state, bool isQueued) {
    Words missing = all_ & ~byState_[static_cast<size_t>(state)] & ~(isQueued ? queued_ : 0);
    for (const Name server : row.servers) {
        if (missing != 0) missing &= ~pieceOf(server).words;
    }
    return missing == 0 || (missing & ~wordsInId(row.id, missing)) == 0;
}

}  // namespace henge
