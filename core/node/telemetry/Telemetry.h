#pragma once

#include "core/node/telemetry/QueryReport.h"

namespace henge {

class ServedSegments;
struct NodeSettings;

/// The node's request log, metrics and alerts. Any thread may call, and no call waits for a disk or a peer.
class Telemetry {
public:
    /// Both must outlive this. Throws kInvalidInput, naming the setting.
    Telemetry(const NodeSettings& settings, const ServedSegments& served);

    /// False if reports go nowhere.
    bool isWanted() const;
    void report(QueryReport report);
    void reportFailedLoad(const std::string& segment, const Error& error);
};

}  // namespace henge
