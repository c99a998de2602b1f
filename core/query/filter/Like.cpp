#include "core/base/Text.h"
#include "core/query/filter/ColumnFilter.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

size_t firstCharacterSize(std::string_view text) {
    size_t size = 1;
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    return size;
}

class LikePredicate final : public Predicate {
public:
    LikePredicate(std::string_view pattern, std::string_view escape) {
        for (bool isEscaped = false; !pattern.empty();) {
            const std::string_view character = pattern.substr(0, firstCharacterSize(pattern));
            pattern.remove_prefix(character.size());
            if (!isEscaped && character == escape) {
                isEscaped = true;
            } else if (!isEscaped && character == "%") {
                parts_.emplace_back(1);
            } else if (!isEscaped && character == "_") {
                parts_.back().emplace_back();
            } else {
                parts_.back().back() += character;
                isEscaped = false;
            }
        }
    }

    bool testString(std::string_view text) const override {
        if (matches(text)) return true;
        if (text.empty() || static_cast<signed char>(text.back()) > '\r') return false;
        // Druid ends a pattern that has wildcards with Java's $, which also matches before a last line break.
        if (parts_.size() == 1 && parts_[0].size() == 1) return false;
        for (const std::string_view lineBreak : {"\r\n", "\n", "\r", "\u0085", "\u2028", "\u2029"}) {
            if (text.ends_with(lineBreak)) return matches(text.substr(0, text.size() - lineBreak.size()));
        }
        return false;
    }

    bool matches(std::string_view text) const {
        size_t position = endOfMatch(parts_[0], text, 0);
        if (parts_.size() == 1) return position == text.size();
        for (size_t i = 1; i < parts_.size() && position != kNone; ++i) {
            const bool isLast = i + 1 == parts_.size();
            if (isLast && parts_[i].size() == 1) return text.substr(position).ends_with(parts_[i][0]);
            position = endOfFirstMatch(parts_[i], text, position, isLast);
        }
        return position != kNone;
    }

private:
    /// What stands between two % signs: literals, with one _ between each two.
    using Part = std::vector<std::string>;
    static constexpr size_t kNone = std::string_view::npos;

    static size_t endOfMatch(const Part& part, std::string_view text, size_t position) {
        for (size_t i = 0; i < part.size(); ++i) {
            if (i > 0 && position == text.size()) return kNone;
            if (i > 0) position += firstCharacterSize(text.substr(position));
            if (!text.substr(position).starts_with(part[i])) return kNone;
            position += part[i].size();
        }
        return position;
    }

    static size_t endOfFirstMatch(const Part& part, std::string_view text, size_t position, bool mustEndText) {
        for (; (position = text.find(part[0], position)) != kNone;
             position += firstCharacterSize(text.substr(position))) {
            const size_t end = endOfMatch(part, text, position);
            if (end != kNone && (!mustEndText || end == text.size())) return end;
        }
        return kNone;
    }

    std::vector<Part> parts_{Part(1)};
};

}  // namespace

FilterPtr parseLike(const Json& json) {
    const std::string escape = json.optionalText("escape").value_or("");
    if (json.has("escape") && javaLength(escape) != 1) {
        fail(ErrorCode::kInvalidInput, "The \"escape\" of a \"like\" filter must be one character.");
    }
    return columnFilter(json.text("dimension"), std::make_shared<LikePredicate>(json.text("pattern"), escape));
}

}  // namespace henge
