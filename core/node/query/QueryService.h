#pragma once

#include "core/base/WorkMeter.h"
#include "core/query/Query.h"

namespace henge {

class ServedSegments;
class Telemetry;
struct NodeSettings;

struct NodeAnswer {
    std::string json;
    /// Listed by the query, and not served here.
    std::vector<SegmentPiece> missing;
    QueryReads reads;
};

/// Answers queries from a node's segments. Any thread may call.
class QueryService {
public:
    /// All three must outlive this. Throws kInvalidInput, naming the setting.
    QueryService(const NodeSettings& settings, const ServedSegments& served, Telemetry& telemetry);

    /// Blocks. `isCancelled` is asked from any thread.
    Result<NodeAnswer> query(const Json& json, QueryDialect dialect, const std::function<bool()>& isCancelled);

private:
    const ServedSegments& served_;
    ThreadPool pool_;
};

}  // namespace henge
