#include <algorithm>
#include <thread>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/actions/Execution.h"

namespace henge {

namespace {

using State = ActionOutcome::State;

/// A Historical remembers the status of only 100 orders, the Coordinator's among them.
constexpr size_t kMaxOrdersAtOnce = 10;
/// As long as the Coordinator waits.
constexpr Millis kLongestOrder = 15 * kMinute;
constexpr int kMaxRounds = 3;

class CopyRun {
public:
    CopyRun(Executor& executor, const CopyChange& change) : executor_(executor), done_{change.action} {
        for (const auto& [server, segments] : change.byServer) numWanted_ += std::ssize(segments);
    }

    void runOnEmbeddedNode(EmbeddedConnection& node, Name server, const std::vector<SegmentDescriptor>& segments) {
        isLoad() ? node.load(segments) : node.drop(segmentsOf(CopyChange{done_.action, {{server, segments}}}));
        node.waitUntilIdle();
        const auto snapshot = node.snapshot();
        Failures failures;
        for (const QueueEntry& entry : *snapshot->queue) {
            if (entry.stage == QueueEntry::Stage::kFailed && entry.segment) failures[*entry.segment] = entry.failure;
        }
        for (const SegmentDescriptor& segment : segments) {
            if ((snapshot->segments.find(segment.id()) != nullptr) == isLoad()) {
                take(server, segment);
            } else if (firstFailure_.empty()) {
                firstFailure_ = fmt::format("{}: {}", segment.id().str(), failures[segment.id()]);
            }
        }
    }

    /// A server hands the SUCCESS of an order that nobody waited for to the next, without acting; so the feed decides,
    /// and an order that it belies is repeated.
    void runOnHistorical(Name server, std::vector<SegmentDescriptor> open) {
        const std::string url = executor_.planner.historicalUrl(server);
        for (int round = 1; !open.empty(); ++round) {
            Failures failures;
            const Result<> sent = attempt([&] { orderAll(server, url, open, failures); });
            std::set<SegmentId> ids;
            for (const SegmentDescriptor& segment : open) ids.insert(segment.id());
            const std::vector<SegmentDescriptor> served = executor_.planner.records.served(url, ids);
            std::erase_if(open, [&](const SegmentDescriptor& segment) {
                const auto failure = failures.find(segment.id());
                if ((findRecord(served, segment.id()) != nullptr) == isLoad()) {
                    take(server, segment);
                } else if (failure == failures.end() && sent && round < kMaxRounds) {
                    return false;
                } else if (failure != failures.end()) {
                    noteFailure(fmt::format("{} says of {}: {}", server.str(), segment.id().str(),
                                            shortened(failure->second, 600)));
                } else if (sent) {
                    noteFailure(fmt::format("{} reports success for {}, but its feed does not show that.", server.str(),
                                            segment.id().str()));
                } else {
                    // Unless the server refused it, the order may still be at work.
                    if (sent.error().code == ErrorCode::kTimeout || sent.error().code == ErrorCode::kCancelled)
                        throw Failure(sent.error());
                    noteFailure(sent.error().message);
                }
                return true;
            });
        }
    }

    ActionOutcome outcome() const {
        const char* verb = isLoad() ? "loaded" : "dropped";
        if (numDone_ == numWanted_)
            return {State::kDone, fmt::format("{} {}, as read back.", countOf(numDone_, "copy"), verb), done_};
        if (numDone_ == 0) return {State::kFailed, fmt::format("Nothing was {}. {}", verb, firstFailure_)};
        return {State::kPartlyDone,
                fmt::format("Only {} of {} {}. {}", formatCount(numDone_), countOf(numWanted_, "copy"), verb,
                            firstFailure_),
                done_};
    }

private:
    using Failures = std::map<SegmentId, std::string>;

    bool isLoad() const { return done_.action == SegmentAction::kLoad; }

    void take(Name server, const SegmentDescriptor& segment) {
        done_.byServer[server].push_back(segment);
        ++numDone_;
    }

    void noteFailure(std::string sentence) {
        if (firstFailure_.empty()) firstFailure_ = std::move(sentence);
    }

    void orderAll(Name server, const std::string& url, const std::vector<SegmentDescriptor>& segments,
                  Failures& failures) {
        std::vector<SegmentDescriptor> pending;
        Stopwatch sinceNews;
        for (size_t next = 0; next < segments.size() || !pending.empty();) {
            while (next < segments.size() && pending.size() < kMaxOrdersAtOnce) pending.push_back(segments[next++]);
            const auto ended = orThrow(executor_.orders.order(url, done_.action, pending));
            for (const auto& [id, result] : ended) {
                if (result) continue;
                failures[id] = result.error().message;
                if (isLoad()) executor_.planner.connection.learn({server, id, result.error().message});
            }
            if (std::erase_if(pending, [&](const SegmentDescriptor& each) { return ended.contains(each.id()); }) > 0) {
                sinceNews = {};
                executor_.progress(numDone_ + static_cast<int64_t>(next - pending.size()), numWanted_);
            } else if (sinceNews.elapsedMillis() > kLongestOrder) {
                fail(ErrorCode::kTimeout, "{} has finished nothing in {}.", server.str(), formatAge(kLongestOrder));
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
        }
    }

    Executor& executor_;
    CopyChange done_;
    int64_t numWanted_ = 0;
    int64_t numDone_ = 0;
    std::string firstFailure_;
};

}  // namespace

ActionOutcome execute(Executor& executor, const CopyChange& change) {
    CopyRun run(executor, change);
    EmbeddedConnection* node = executor.planner.embedded();
    for (const auto& [server, segments] : change.byServer)
        node ? run.runOnEmbeddedNode(*node, server, segments) : run.runOnHistorical(server, segments);
    return run.outcome();
}

}  // namespace henge
