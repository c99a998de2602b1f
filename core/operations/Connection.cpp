#include "core/operations/Connection.h"

#include "core/base/JsonParser.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

Json parseTypedQuery(std::string_view text) {
    if (const std::string start = asciiLower(trimmed(text).substr(0, 6));
        start == "select" || start.starts_with("with")) {
        fail(ErrorCode::kMalformedJson, "This is SQL, but Henge runs only native queries, which are JSON.");
    }
    return parseTypedJson(text);
}

std::string describeReads(const QueryReads& reads) {
    return fmt::format("{} from memory, {} from disk", formatBytes(reads.memoryBytes()), formatBytes(reads.diskBytes));
}

std::vector<QueryTarget> Connection::queryTargets() const {
    const auto current = snapshot();
    std::vector<QueryTarget> targets;
    for (const ServerRole role : {ServerRole::kBroker, ServerRole::kHistorical}) {
        for (const ServerState& server : current->servers) {
            if (server.role == role) targets.push_back({server.name, role});
        }
    }
    return targets;
}

Result<QueryAnswer> Connection::runQuery(const std::string& text, const QueryTarget& target,
                                         const std::stop_token& stop) {
    const auto query = attempt([&] { return parseTypedQuery(text); });
    if (!query) return tl::make_unexpected(query.error());

    const Millis startedAt = now();
    const Stopwatch stopwatch;
    Result<QueryAnswer> result = answer(*query, target, stop);
    const double millis = stopwatch.elapsedMillis();

    const auto label = [](const Json& value) { return value.isString() ? value.asString() : std::string(); };
    const Json& dataSource = (*query)["dataSource"];
    QueryRecord record{.startedAt = startedAt,
                       .millis = millis,
                       .server = target.server,
                       .queryType = label((*query)["queryType"]),
                       .dataSource = label(dataSource.isObject() ? dataSource["name"] : dataSource),
                       .text = text};
    if (result) {
        result->millis = millis;
        record.reads = result->reads;
    } else {
        record.failure = result.error();
    }
    queryLog_.add(std::move(record));
    return result;
}

}  // namespace henge
