#pragma once

#include "core/query/filter/ColumnFilter.h"

namespace henge {

FilterPtr parseAnd(const Json& json);
FilterPtr parseBound(const Json& json);
FilterPtr parseConstant(const Json& json);
FilterPtr parseEquals(const Json& json);
FilterPtr parseIn(const Json& json);
FilterPtr parseIntervalFilter(const Json& json);
FilterPtr parseIsFalse(const Json& json);
FilterPtr parseIsTrue(const Json& json);
FilterPtr parseLike(const Json& json);
FilterPtr parseNot(const Json& json);
FilterPtr parseNull(const Json& json);
FilterPtr parseOr(const Json& json);
FilterPtr parseRange(const Json& json);
FilterPtr parseRegex(const Json& json);
FilterPtr parseSearch(const Json& json);
FilterPtr parseSelector(const Json& json);
FilterPtr parseTypedIn(const Json& json);

std::shared_ptr<const Predicate> regexPredicate(const std::string& pattern);
/// What a search filter or a search query looks for.
std::shared_ptr<const Predicate> parseSearchPredicate(const Json& query);

}  // namespace henge
