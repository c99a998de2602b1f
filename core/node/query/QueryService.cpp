#include "core/node/query/QueryService.h"

#include "core/node/NodeSettings.h"
#include "core/node/ServedSegments.h"
#include "core/node/query/QueryRunner.h"

namespace henge {

QueryService::QueryService(const NodeSettings& settings, const ServedSegments& served, Telemetry&)
    : served_(served), pool_(settings.numQueryThreads) {}

Result<NodeAnswer> QueryService::query(const Json& json, QueryDialect dialect,
                                       const std::function<bool()>& isCancelled) {
    return attempt([&] {
        const bool isConsole = dialect == QueryDialect::kConsole;
        const std::unique_ptr<Query> query = Query::parse(json, dialect);
        ResolvedSegments resolved =
            served_.resolve(query->scope(), isConsole ? IncompleteVersions::kShownInGaps : IncompleteVersions::kHidden);
        if (!resolved.isDataSourceKnown && isConsole) {
            fail(ErrorCode::kInvalidInput, "No segment of the datasource \"{}\" is loaded.", query->scope().dataSource);
        }
        NodeAnswer answer{"[]", std::move(resolved.missing)};
        WorkMeter meter;
        if (const WorkMeter::Shift shift(&meter); resolved.isDataSourceKnown) {
            answer.json = answerQuery(*query, resolved.slices, pool_, isCancelled);
        }
        answer.reads = meter.reads();
        return answer;
    });
}

}  // namespace henge
