#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "core/node/query/QuerySettings.h"

namespace henge {

/// Admits queries up to a node's capacity, and finds them again to cancel them. Any thread may call.
class RunningQueries {
public:
    /// A query's place, for as long as it lives.
    class Seat {
    public:
        /// Throws kUnavailable if the node or the query's lane is full.
        Seat(RunningQueries& running, std::string queryId, const QueryContext& context);
        Seat(const Seat&) = delete;
        Seat& operator=(const Seat&) = delete;
        ~Seat();

        bool isCancelled() const { return isCancelled_; }

    private:
        friend class RunningQueries;

        RunningQueries& running_;
        std::string queryId_;
        std::string lane_;
        std::atomic<bool> isCancelled_ = false;
    };

    explicit RunningQueries(QueryCapacity capacity) : capacity_(std::move(capacity)) {}

    /// Several requests can share an id.
    void cancel(std::string_view queryId);

private:
    const QueryCapacity capacity_;
    std::mutex mutex_;
    std::vector<Seat*> seats_;
};

}  // namespace henge
