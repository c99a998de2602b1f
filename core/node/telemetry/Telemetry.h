#pragma once

#include <memory>

#include "core/node/telemetry/QueryReport.h"

namespace henge {

class ServedSegments;
struct NodeSettings;

/// The node's request log, metrics and alerts. Any thread may call, and no call waits for a disk or a peer: what
/// cannot be written in time is dropped, with a warning.
class Telemetry {
public:
    /// Both must outlive this. Throws kInvalidInput, naming the setting.
    Telemetry(const NodeSettings& settings, const ServedSegments& served);
    /// Writes out what is waiting.
    ~Telemetry();

    /// False if reports go nowhere.
    bool isWanted() const { return state_ != nullptr; }
    void report(QueryReport report);
    void reportFailedLoad(const std::string& segment, const Error& error);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
