#pragma once

#include <optional>
#include <string>
#include "core/base/Time.h"

namespace henge {

/// What a leading Coordinator says of its syncs with this node.
struct SyncReport {
    enum class Kind : uint8_t {
        kHttpInventory,
        kZooKeeperInventory,
        /// It is in its start delay, or does not lead after all.
        kNotAtWork,
        /// It answers, but wants credentials or gives no such report.
        kWithheld,
        kNoAnswer,
    };

    Kind kind = Kind::kNoAnswer;
    /// In a row. Druid resets it at the next change that it hears of, and not at a poll that ends with none.
    int64_t numFailures = 0;
    bool hasEverSynced = false;
    /// For the last two kinds: a sentence on what went wrong.
    std::string fault;
};

/// The likeliest sender of the long polls that were open since the last look. A bystander is a Broker, or a Coordinator
/// that does not lead.
enum class Poller : uint8_t { kNobody, kBystander, kStranger, kLeader };

/// Decides from a series of looks whether one leading Coordinator cannot reach this node.
class ReachJudge {
public:
    struct Look {
        /// Since this Coordinator could first have seen the node's announcement.
        Millis time = 0;
        SyncReport report;
        Poller poller = Poller::kNobody;
        /// What goes for a Coordinator that does not tell.
        bool presumesHttpInventory = true;
    };

    ReachJudge(Millis pollPatience, Millis sessionTimeout) : patience_(pollPatience), sessionTimeout_(sessionTimeout) {}

    /// What the Coordinator does that calls for a withdrawal, such as "reports 4 failed syncs".
    std::optional<std::string> judge(const Look& look);

    /// Whether the last look found something amiss, so that the next should have a fresh report.
    bool isInDoubt() const { return isInDoubt_; }

private:
    bool isExcused(const Look& look);
    bool isFailing(const Look& look, bool isPolled);

    Millis patience_;
    Millis sessionTimeout_;
    /// Empty until the Coordinator has told.
    std::optional<bool> usesHttp_;
    bool isInDoubt_ = true;
    Millis quietSince_ = 0;
    std::optional<Millis> failingSince_;
    /// The count of failures at a recent look, and when that was.
    std::optional<std::pair<int64_t, Millis>> baseline_;
};

}  // namespace henge
