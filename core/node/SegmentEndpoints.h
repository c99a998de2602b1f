#pragma once

#include <map>
#include <mutex>
#include <optional>
#include "core/net/HttpServer.h"
#include "core/node/LoadQueue.h"

namespace henge {

class HistoricalNode;

/// The calls under /druid-internal/v1/segments, by which Druid follows and changes what a node serves. They throw
/// kInvalidInput or kMalformedJson for a bad request. Any thread may call.
class SegmentEndpoints {
public:
    explicit SegmentEndpoints(HistoricalNode& node) : node_(node) {}

    ServerReply listChanges(const ServerRequest& request);
    ServerReply applyChanges(const ServerRequest& request);
    ServerReply loadCapabilities() const;

private:
    struct Unreported {
        LoadQueue::Ticket ticket;
        Millis since;
    };

    LoadQueue::Ticket order(SegmentAction action, const SegmentDescriptor& segment);

    HistoricalNode& node_;
    std::mutex mutex_;
    /// Loads that were last answered as pending. One may fail before it is asked for again, and must not start anew.
    std::map<SegmentId, Unreported> unreported_;
};

}  // namespace henge
