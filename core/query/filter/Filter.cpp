#include "core/query/filter/Filter.h"

#include "core/query/TypeNames.h"
#include "core/query/filter/FilterParsers.h"

namespace henge {

FilterPtr parseFilter(const Json& json) {
    static constexpr NamedParser<FilterPtr (*)(const Json&)> kParsers[] = {
        {"and", parseAnd},
        {"bound", parseBound},
        {"equals", parseEquals},
        {"false", parseConstant},
        {"in", parseIn},
        {"inType", parseTypedIn},
        {"interval", parseIntervalFilter},
        {"isfalse", parseIsFalse},
        {"istrue", parseIsTrue},
        {"like", parseLike},
        {"not", parseNot},
        {"null", parseNull},
        {"or", parseOr},
        {"range", parseRange},
        {"regex", parseRegex},
        {"search", parseSearch},
        {"selector", parseSelector},
        {"true", parseConstant},
    };
    const auto parse =
        parserNamed(kParsers, "filter", json.text("type"),
                    "arrayContainsElement bloom columnComparison expression extraction javascript spatial");
    refuseMember(json, "extractionFn");
    return parse(json);
}

}  // namespace henge
