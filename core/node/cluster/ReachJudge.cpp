#include "core/node/cluster/ReachJudge.h"

#include <fmt/core.h>
#include "core/base/Units.h"

namespace henge {

namespace {

using Kind = SyncReport::Kind;

/// Druid tries again after about 1, 2 and 4 s, so more than a passing fault lies behind this many.
constexpr int64_t kFailuresInABurst = 3;

bool isUntold(const SyncReport& report) { return report.kind == Kind::kWithheld || report.kind == Kind::kNoAnswer; }

/// Brokers and followers poll too, and address translation can disguise the Coordinator.
bool isPolledByLeader(const SyncReport& report, Poller poller) {
    if (poller == Poller::kStranger) return report.hasEverSynced || isUntold(report);
    if (poller == Poller::kBystander) return report.hasEverSynced && report.numFailures == 0;
    return poller == Poller::kLeader;
}

}  // namespace

bool ReachJudge::isExcused(const Look& look) {
    const Kind kind = look.report.kind;
    if (kind == Kind::kHttpInventory || kind == Kind::kZooKeeperInventory) usesHttp_ = kind == Kind::kHttpInventory;
    return kind == Kind::kNotAtWork || !usesHttp_.value_or(look.presumesHttpInventory);
}

bool ReachJudge::isFailing(const Look& look, bool isPolled) {
    const int64_t count = look.report.numFailures;
    const bool isBurst = baseline_ && count >= baseline_->first + kFailuresInABurst;
    if (!baseline_ || count < baseline_->first || look.time - baseline_->second > patience_) {
        baseline_ = {count, look.time};
    }
    // An old count stays for as long as nothing changes here, though the polls work again.
    return count > 0 && (!look.report.hasEverSynced || !isPolled || isBurst);
}

std::optional<std::string> ReachJudge::judge(const Look& look) {
    if (isExcused(look)) {
        quietSince_ = look.time;
        failingSince_.reset();
        isInDoubt_ = look.report.kind == Kind::kNotAtWork && look.poller != Poller::kLeader;
        return std::nullopt;
    }
    const bool isPolled = isPolledByLeader(look.report, look.poller);
    if (isPolled) quietSince_ = look.time;
    failingSince_ = isFailing(look, isPolled) ? std::optional(failingSince_.value_or(look.time)) : std::nullopt;
    isInDoubt_ = !isPolled || failingSince_;

    if (failingSince_ && look.time - *failingSince_ >= patience_ / 6) {
        return "reports " + countOf(look.report.numFailures, "failed sync");
    }
    // One that has crashed neither polls nor answers, and leads until its session expires.
    const Millis limit = look.report.kind == Kind::kNoAnswer ? std::max(patience_, 2 * sessionTimeout_) : patience_;
    if (look.time - quietSince_ >= limit) return "has sent no long poll for " + formatAge(limit);
    return std::nullopt;
}

}  // namespace henge
