#include <utf8proc.h>

#include "core/base/Text.h"
#include "core/query/TypeNames.h"
#include "core/query/filter/ColumnFilter.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

/// Folds each character on its own, as Java's regionMatches does.
std::string foldedCase(std::string_view text) {
    if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return asciiLower(text);
    std::string folded;
    while (!text.empty()) {
        utf8proc_int32_t point = 0;
        const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &point);
        std::array<uint8_t, 4> bytes{};
        if (size > 0) {
            const auto numBytes = utf8proc_encode_char(utf8proc_tolower(utf8proc_toupper(point)), bytes.data());
            folded.append(bytes.begin(), bytes.begin() + numBytes);
        }
        text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
    }
    return folded;
}

class ContainsPredicate final : public Predicate {
public:
    ContainsPredicate(const Json::Array& fragments, bool isCaseSensitive) : isCaseSensitive_(isCaseSensitive) {
        for (const Json& fragment : fragments) {
            fragments_.push_back(isCaseSensitive ? fragment.asString() : foldedCase(fragment.asString()));
        }
    }

    bool testString(std::string_view text) const override {
        const std::string folded = isCaseSensitive_ ? std::string() : foldedCase(text);
        if (!isCaseSensitive_) text = folded;
        return std::ranges::all_of(fragments_, [&](const auto& fragment) { return text.find(fragment) != text.npos; });
    }

private:
    bool isCaseSensitive_;
    std::vector<std::string> fragments_;
};

}  // namespace

std::shared_ptr<const Predicate> parseSearchPredicate(const Json& query) {
    const std::string type = query.text("type");
    if (type == "regex") return regexPredicate(query.text("pattern"));
    if (type != "contains" && type != "insensitive_contains" && type != "fragment") refuseType("search", type, "all");
    const Json::Array fragments =
        type == "fragment" ? query.required("values").asArray() : Json::Array(1, query.required("value"));
    const bool isCaseSensitive = type != "insensitive_contains" && query.flagOr("caseSensitive", false);
    return std::make_shared<ContainsPredicate>(fragments, isCaseSensitive);
}

FilterPtr parseSearch(const Json& json) {
    return columnFilter(json.text("dimension"), parseSearchPredicate(json.required("query")));
}

}  // namespace henge
