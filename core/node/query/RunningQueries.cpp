#include "core/node/query/RunningQueries.h"

namespace henge {

RunningQueries::Seat::Seat(RunningQueries& running, std::string queryId, const QueryContext& context)
    : running_(running), queryId_(std::move(queryId)), lane_(context.text("lane")) {
    const QueryCapacity& capacity = running.capacity_;
    if (lane_.empty() && context.priority < 0) lane_ = capacity.laneOfLowPriorities;
    const std::scoped_lock lock(running.mutex_);
    if (const auto lane = capacity.lanes.find(lane_);
        lane != capacity.lanes.end() && std::ranges::count(running.seats_, lane_, &Seat::lane_) >= lane->second) {
        fail(ErrorCode::kUnavailable, "The lane \"{}\" is at its capacity of {} queries at once; try again later.",
             lane_, lane->second);
    }
    if (std::ssize(running.seats_) >= capacity.total) {
        fail(ErrorCode::kUnavailable, "This node is at its capacity of {} queries at once; try again later.",
             capacity.total);
    }
    running.seats_.push_back(this);
}

RunningQueries::Seat::~Seat() {
    const std::scoped_lock lock(running_.mutex_);
    std::erase(running_.seats_, this);
}

void RunningQueries::cancel(std::string_view queryId) {
    const std::scoped_lock lock(mutex_);
    for (Seat* seat : seats_) {
        if (seat->queryId_ == queryId) seat->isCancelled_ = true;
    }
}

}  // namespace henge
