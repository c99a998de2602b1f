#pragma once

#include <optional>
#include "core/net/HttpServer.h"

namespace henge {

class QueryService;

inline constexpr std::string_view kSmileType = "application/x-jackson-smile";

/// `header` is in lower case.
bool namesSmile(const ServerRequest& request, const std::string& header);

/// Answers the calls under /druid/v2. Nothing for a request that is not one of them.
std::optional<ServerReply> answerQueryCall(QueryService& queries, const ServerRequest& request);

}  // namespace henge
