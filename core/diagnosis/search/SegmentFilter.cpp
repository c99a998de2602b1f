#include "core/diagnosis/search/SegmentFilter.h"

#include <fmt/format.h>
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
        byState_[state] = wordsInAnyCase(stateName(SegmentState(state)), all_);
}

SegmentFilter::Words SegmentFilter::wordsIn(std::string_view lowerText, Words wanted) const {
    Words found = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int index = std::countr_zero(wanted);
        if (lowerText.find(words_[index]) != std::string_view::npos) found |= Words{1} << index;
    }
    return found;
}

SegmentFilter::Words SegmentFilter::wordsInAnyCase(std::string_view text, Words wanted) {
    lower_ = text;
    for (char& letter : lower_) letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
    return wordsIn(lower_, wanted);
}

SegmentFilter::Words SegmentFilter::wordsInServer(Name server) {
    const std::string* text = &server.str();
    auto& slot = byServer_[reinterpret_cast<uint64_t>(text) * 0x9E3779B97F4A7C15 >> (64 - kServerSlotBits)];
    if (slot.first != text) slot = {text, wordsInAnyCase(*text, all_)};
    return slot.second;
}

const SegmentFilter::Piece& SegmentFilter::pieceOf(Millis time) {
    const auto [entry, isNew] = byTime_.try_emplace(time);
    if (isNew) {
        entry->second.words = wordsInAnyCase(formatTime(time), all_);
        entry->second.lowerText = lower_;
    }
    return entry->second;
}

void SegmentFilter::takeStem(const SegmentId& id) {
    if (!stem_ || id.dataSource != stem_->dataSource) dataSource_ = {wordsInAnyCase(id.dataSource.str(), all_), lower_};
    stem_ = id;
    stemWords_ = 0;
    stemText_.clear();
    const auto add = [&](Words words, const std::string& lowerText) {
        stemWords_ |= words;
        if (spanning_ != 0) stemText_.append(lowerText).push_back('_');
    };
    add(dataSource_.words, dataSource_.lowerText);
    for (const Millis time : {id.interval.start, id.interval.end}) {
        const Piece& piece = pieceOf(time);
        add(piece.words, piece.lowerText);
    }
    add(wordsInAnyCase(id.version.str(), all_ & ~stemWords_), lower_);
    if (spanning_ != 0) stemWords_ |= wordsIn({stemText_.data(), stemText_.size() - 1}, spanning_ & ~stemWords_);

    completable_ = numbered_;
    for (Words left = numbered_ & spanning_; left != 0; left &= left - 1) {
        const std::string_view word = words_[std::countr_zero(left)];
        if (!stemText_.ends_with(word.substr(0, word.rfind('_') + 1))) completable_ &= ~(left & -left);
    }
}

SegmentFilter::Words SegmentFilter::wordsInId(const SegmentId& id, Words wanted) {
    if (!stem_ || id.interval != stem_->interval || id.version != stem_->version || id.dataSource != stem_->dataSource)
        takeStem(id);
    const Words open = wanted & ~stemWords_;
    if (id.partition == 0 || open == 0 || (open & ~completable_) != 0) return stemWords_;

    const fmt::format_int number(id.partition);
    const std::string_view digits(number.data(), number.size());
    Words found = stemWords_ | wordsIn(digits, open & ~spanning_);
    for (Words left = open & spanning_; left != 0; left &= left - 1) {
        const std::string_view word = words_[std::countr_zero(left)];
        if (digits.starts_with(word.substr(word.rfind('_') + 1))) found |= left & -left;
    }
    return found;
}

bool SegmentFilter::accepts(const SegmentRow& row, SegmentState state, bool isQueued) {
    Words missing = all_ & ~byState_[static_cast<size_t>(state)] & ~(isQueued ? queued_ : 0);
    for (const Name server : row.servers) {
        if (missing != 0) missing &= ~wordsInServer(server);
    }
    return missing == 0 || (missing & ~wordsInId(row.id, missing)) == 0;
}

}  // namespace henge
