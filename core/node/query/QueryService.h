#pragma once

#include "core/base/WorkMeter.h"
#include "core/model/QueryProfile.h"
#include "core/node/query/QueryRunner.h"
#include "core/node/query/RunningQueries.h"

namespace henge {

class ServedSegments;
class Telemetry;
struct NodeSettings;

struct NodeAnswer {
    /// Or Smile, if the call asked for that.
    std::string json;
    /// Listed by the query, and not served here.
    std::vector<SegmentPiece> missing;
    QueryReads reads;
    /// Only for the console.
    QueryProfile profile;
};

/// Who asks a query, and how.
struct QueryCall {
    QueryDialect dialect = QueryDialect::kHistorical;
    AnswerFormat format = AnswerFormat::kJson;
    /// Empty for the console.
    std::string remoteAddress;
    /// Asked from any thread.
    std::function<bool()> isCancelled = [] { return false; };
    /// Hears of the listed segments that are not served, if there are any, before the rest are read. It may throw.
    std::function<void(const std::vector<SegmentPiece>&)> onMissing;
};

struct QueryOutcome {
    /// The query's own, or one made for it.
    std::string queryId;
    /// kUnavailable means that the node, or the query's lane, is at its capacity.
    Result<NodeAnswer> answer;
};

/// Answers queries from a node's segments, and reports each to its telemetry. Any thread may call.
class QueryService {
public:
    /// All three must outlive this. Throws kInvalidInput, naming the setting.
    QueryService(const NodeSettings& settings, const ServedSegments& served, Telemetry& telemetry);

    /// Blocks. A request that could not be parsed is reported too.
    QueryOutcome answer(Result<Json> request, const QueryCall& call);
    /// The same, in JSON and for this process.
    Result<NodeAnswer> query(const Json& json, QueryDialect dialect, const std::function<bool()>& isCancelled);

    /// Ends the running queries that have this id.
    void cancel(std::string_view queryId) { running_.cancel(queryId); }

private:
    class SegmentClock;

    /// Gives the query its id and the node's defaults. `queryId` is the one to use if it has none.
    void prepare(Json& query, std::string& queryId) const;
    NodeAnswer run(const Json& json, const std::string& queryId, const QueryCall& call, SegmentClock* clock);

    const QuerySettings settings_;
    const ServedSegments& served_;
    Telemetry& telemetry_;
    RunningQueries running_;
    ThreadPool pool_;
};

}  // namespace henge
