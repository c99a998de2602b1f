#include "core/node/cluster/QueuedOrders.h"

#include <algorithm>
#include "core/base/JsonParser.h"
#include "core/base/Log.h"
#include "core/base/Text.h"
#include "core/net/Gzip.h"
#include "core/node/HistoricalNode.h"

namespace henge {

namespace {

using Kind = ZooKeeperCall::Kind;
using Outcome = ZooKeeperCall::Outcome;

constexpr size_t kMaxOrdersTaken = 500;
constexpr size_t kMaxOrderBytes = size_t{16} << 20;

}  // namespace

void QueuedOrders::list() {
    backlog_ = zooKeeper_.ensureAndList(folder_);
    isListingDue_ = false;
    // Orders are taken from the back, and Druid too loads the latest data first.
    std::ranges::sort(backlog_);
    std::erase_if(irremovable_, [&](const std::string& name) { return !std::ranges::binary_search(backlog_, name); });
    std::erase_if(backlog_,
                  [&](const std::string& name) { return taken_.contains(name) || irremovable_.contains(name); });
}

void QueuedOrders::take() {
    // Each removal fires the watch, so listing at once would cost a long queue's length for each of its orders.
    if (isListingDue_ && backlog_.empty()) list();
    std::vector<ZooKeeperCall> reads;
    for (auto name = backlog_.rbegin(); name != backlog_.rend() && taken_.size() + reads.size() < kMaxOrdersTaken;
         ++name) {
        reads.push_back({Kind::kData, folder_ + "/" + *name});
    }
    for (ZooKeeperCall& read : zooKeeper_.tryAll(std::move(reads))) {
        const std::string name = std::move(backlog_.back());
        backlog_.pop_back();
        if (read.outcome == Outcome::kNoNode) continue;
        const auto ticket = attempt([&] {
            if (!read.isDone()) fail(ErrorCode::kNotAllowed, "ZooKeeper denies access to it.");
            return submit(std::move(read.data));
        });
        if (!ticket) logWarning("Discarding the order {}, which cannot be read. {}", read.path, ticket.error().message);
        taken_[name] = {read.creation, ticket.value_or(nullptr)};
    }
}

LoadQueue::Ticket QueuedOrders::submit(std::string payload) {
    const Json order = parseJson(orThrow(inflatedIfGzip(std::move(payload), kMaxOrderBytes)));
    const std::string action = order.text("action");
    if (action == "load") return node_.load({SegmentDescriptor::fromJson(order)});
    if (action == "drop") return node_.drop(SegmentSummary::fromJson(order).id);
    if (action != "noop") fail(ErrorCode::kInvalidInput, "Its action is \"{}\".", shortened(action, 40));
    return nullptr;
}

std::vector<std::string> QueuedOrders::ended() const {
    std::vector<std::string> names;
    for (const auto& [name, order] : taken_) {
        if (!order.ticket || node_.queue().outcome(order.ticket)) names.push_back(name);
    }
    return names;
}

void QueuedOrders::acknowledge(const std::vector<std::string>& names) {
    std::vector<ZooKeeperCall> calls;
    calls.reserve(names.size());
    for (const std::string& name : names) calls.push_back({Kind::kExistence, folder_ + "/" + name});
    const auto nameOf = [&](const ZooKeeperCall& call) { return call.path.substr(folder_.size() + 1); };
    std::vector<ZooKeeperCall> removals;
    for (const ZooKeeperCall& node : zooKeeper_.tryAll(std::move(calls))) {
        // A new Coordinator may have put another order for that segment in its place.
        const int64_t creation = taken_.at(nameOf(node)).creation;
        if (creation == 0 || node.creation == creation) removals.push_back({Kind::kRemove, node.path});
    }
    for (const ZooKeeperCall& removal : zooKeeper_.tryAll(std::move(removals))) {
        if (removal.isDone() || removal.outcome == Outcome::kNoNode) continue;
        logWarning("ZooKeeper does not let the order {} be removed.", removal.path);
        irremovable_.insert(nameOf(removal));
    }
    for (const std::string& name : names) taken_.erase(name);
    isListingDue_ |= !names.empty();
}

}  // namespace henge
