#pragma once

#include <optional>
#include <string_view>
#include "core/net/HttpServer.h"

namespace henge {

class HistoricalNode;

/// Answers a GET of /status and its kin, readiness or loadstatus. Nothing for another path.
std::optional<ServerReply> answerStatusCall(const HistoricalNode& node, std::string_view path);

}  // namespace henge
