#pragma once

#include <memory>

#include "core/net/HttpServer.h"

namespace henge {

class HistoricalNode;

/// Serves a node over Druid's HTTP API, at the address in its settings. The node must outlive the server.
Result<std::unique_ptr<HttpServer>> serveNode(HistoricalNode& node);

}  // namespace henge
