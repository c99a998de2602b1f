#include "core/client/JsonListReader.h"

#include "core/base/JsonParser.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

size_t JsonListReader::nextMark(std::string_view text, size_t position) {
    bool isInString = isInString_;
    bool isEscaped = isEscaped_;
    for (; position < text.size(); ++position) {
        const char letter = text[position];
        if (isEscaped) {
            isEscaped = false;
        } else if (letter == '"') {
            isInString = !isInString;
        } else if (isInString) {
            isEscaped = letter == '\\';
        } else if (letter == ',' || letter == '[' || letter == ']' || letter == '{' || letter == '}') {
            break;
        }
    }
    isInString_ = isInString;
    isEscaped_ = isEscaped;
    return position;
}

void JsonListReader::visitHeld() {
    visit_(parseJson(held_));
    held_.clear();
}

void JsonListReader::feed(std::string_view piece) {
    size_t begin = 0;
    for (size_t mark = nextMark(piece, 0); mark < piece.size(); mark = nextMark(piece, mark + 1)) {
        const char letter = piece[mark];
        if (place_ == Place::kBeforeList && letter == '[') {
            envelope_.append(piece, begin, mark + 1 - begin);
            begin = mark + 1;
            place_ = Place::kInList;
        } else if (place_ != Place::kInList) {
            continue;
        } else if (letter == '[' || letter == '{') {
            ++depthInList_;
        } else if (depthInList_ > 0) {
            depthInList_ -= letter == ',' ? 0 : 1;
        } else {
            held_.append(piece, begin, mark - begin);
            hasSeenComma_ |= letter == ',';
            if (hasSeenComma_ || !trimmed(held_).empty()) visitHeld();
            begin = letter == ',' ? mark + 1 : mark;
            if (letter != ',') place_ = Place::kAfterList;
        }
    }
    (place_ == Place::kInList ? held_ : envelope_).append(piece, begin);
    if (held_.size() + envelope_.size() > kMaxHeldBytes) {
        fail(ErrorCode::kOverBudget, "One JSON value is larger than {}.", formatBytes(kMaxHeldBytes));
    }
}

Json JsonListReader::finish() const {
    if (place_ == Place::kInList) fail(ErrorCode::kMalformedJson, "The JSON ends in the middle of a list.");
    return parseJson(envelope_);
}

}  // namespace henge
