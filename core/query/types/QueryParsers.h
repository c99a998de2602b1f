#pragma once

#include "core/query/Query.h"

namespace henge {

std::unique_ptr<Query> parseDataSourceMetadata(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseGroupBy(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseScan(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseSearchQuery(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseSegmentMetadata(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseTimeBoundary(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseTimeseries(const Json& json, QueryDialect dialect);
std::unique_ptr<Query> parseTopN(const Json& json, QueryDialect dialect);

}  // namespace henge
