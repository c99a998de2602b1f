#pragma once

#include <optional>
#include "core/net/HttpServer.h"

namespace henge {

class QueryService;

/// Answers the calls under /druid/v2. Nothing for a request that is not one of them.
std::optional<ServerReply> answerQueryCall(QueryService& queries, const ServerRequest& request);

}  // namespace henge
