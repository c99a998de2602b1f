#pragma once

#include <optional>
#include "core/base/Json.h"
#include "core/base/Result.h"

namespace henge {

inline constexpr std::string_view kSqlNeedsABroker =
    "This is SQL, which only a cluster's Broker answers. A Historical takes native queries, which are JSON.";

/// Whether text is SQL and not JSON, by its first word.
bool looksLikeSql(std::string_view text);

/// Whether it is a body for Druid's SQL API, and so no native query.
bool isSqlRequest(const Json& query);

/// Reads a query as a person typed it: a native one, a body for the SQL API, or bare SQL, which becomes such a body.
/// Throws kMalformedJson.
Json parseTypedQuery(std::string_view text);

/// The same SQL request, asking for the rows and headers that `tabulate` reads.
Json askingForTable(Json request);

struct TextSpan {
    /// In bytes.
    size_t start = 0;
    size_t length = 0;

    bool operator==(const TextSpan&) const = default;
};

/// The word of a typed query that an error is about: at the line and column that it gives, or else the one place where
/// a name that it quotes occurs.
std::optional<TextSpan> locateFault(std::string_view text, const Error& error);

}  // namespace henge
