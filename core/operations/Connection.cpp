#include "core/operations/Connection.h"

#include "core/base/Units.h"
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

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
                                         const std::stop_token& stop, SqlFormat format) {
    const auto query = attempt([&] { return parseTypedQuery(text); });
    if (!query) return tl::make_unexpected(query.error());

    const bool isSql = isSqlRequest(*query);
    const Millis startedAt = now();
    const Stopwatch stopwatch;
    Result<QueryAnswer> result =
        answer(isSql && format == SqlFormat::kForTable ? askingForTable(*query) : *query, target, stop);
    const double millis = stopwatch.elapsedMillis();

    const auto label = [](const Json& value) { return value.isString() ? value.asString() : std::string(); };
    const Json& dataSource = (*query)["dataSource"];
    QueryRecord record{.startedAt = startedAt,
                       .millis = millis,
                       .server = target.server,
                       .queryType = isSql ? "sql" : label((*query)["queryType"]),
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
