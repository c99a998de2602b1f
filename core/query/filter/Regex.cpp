#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/query/filter/ColumnFilter.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

namespace {

std::string messageOf(int code) {
    std::array<PCRE2_UCHAR, 256> text{};
    pcre2_get_error_message(code, text.data(), text.size());
    return reinterpret_cast<const char*>(text.data());
}

/// Java reads [a[b]] as a union and [a&&b] as an intersection, where PCRE would see plain characters.
bool combinesClasses(std::string_view pattern) {
    bool isInClass = false;
    for (size_t i = 0; i < pattern.size(); i += pattern[i] == '\\' ? 2 : 1) {
        if (isInClass && (pattern[i] == '[' || pattern.substr(i).starts_with("&&"))) return true;
        if (pattern[i] == '[' || pattern[i] == ']') isInClass = pattern[i] == '[';
    }
    return false;
}

/// PCRE, because it has Java's look-around and back-references.
class RegexPredicate final : public Predicate {
public:
    explicit RegexPredicate(const std::string& pattern) {
        if (combinesClasses(pattern)) {
            fail(ErrorCode::kUnsupported, "Henge does not support nested character classes, as in \"{}\".", pattern);
        }
        const std::string source = "(*ANY)" + pattern;  // Java's line ends are Unicode's.
        int error = 0;
        PCRE2_SIZE offset = 0;
        code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                                  PCRE2_UTF | PCRE2_ALT_BSUX, &error, &offset, nullptr));
        if (!code_) {
            const bool isJavaOnly =
                error == PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY || error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH;
            fail(isJavaOnly ? ErrorCode::kUnsupported : ErrorCode::kInvalidInput,
                 "The regular expression \"{}\" cannot be used: {}.", pattern, messageOf(error));
        }
        pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
    }

    bool testString(std::string_view text) const override {
        thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
            pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
        const int result = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0,
                                       match.get(), nullptr);
        if (result < PCRE2_ERROR_NOMATCH) {
            fail(ErrorCode::kOverBudget, "A regular expression could not be matched: {}.", messageOf(result));
        }
        return result >= 0;
    }

private:
    std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, pcre2_code_free};
};

}  // namespace

std::shared_ptr<const Predicate> regexPredicate(const std::string& pattern) {
    return std::make_shared<RegexPredicate>(pattern);
}

FilterPtr parseRegex(const Json& json) {
    return columnFilter(json.text("dimension"), regexPredicate(json.text("pattern")));
}

}  // namespace henge
