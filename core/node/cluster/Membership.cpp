#include "core/node/cluster/Membership.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include "core/base/Log.h"
#include "core/base/Units.h"
#include "core/node/HistoricalNode.h"
#include "core/node/cluster/Attendance.h"

namespace henge {

namespace {

using Stage = MembershipState::Stage;

constexpr Millis kFirstPause = 100;
constexpr Millis kLongestPause = kSecond;
/// After ZooKeeper's refusal or a rival's appearance, which do not pass so soon.
constexpr Millis kPauseAfterRefusal = 5 * kSecond;
constexpr int64_t kMaxRejoinFactor = 12;

}  // namespace

/// Opens one session after another, for as long as it lives.
class Membership::Member {
public:
    Member(HistoricalNode& node, MembershipSettings settings, Listener onChange)
        : node_(node), settings_(std::move(settings)), onChange_(std::move(onChange)) {}

    const MembershipSettings& settings() const { return settings_; }

    MembershipState state() const {
        const std::scoped_lock lock(mutex_);
        return state_;
    }

private:
    void run(const std::stop_token& stop) {
        while (true) {
            // The session has closed, and its nodes are gone, before the outcome is told.
            const Result<std::string> withdrawal = attempt([&] {
                return Attendance(
                           node_, settings_, history_, [this](const auto& state) { enter(state); }, stop)
                    .serve();
            });
            if (stop.stop_requested()) return;
            if (withdrawal && settings_.rejoinDelay == 0) return enter({Stage::kWithdrawn, *withdrawal});
            const Millis pause = withdrawal ? noteWithdrawal(*withdrawal) : noteFailure(withdrawal.error());
            std::unique_lock lock(mutex_);
            stopped_.wait_for(lock, stop, std::chrono::milliseconds(pause), [] { return false; });
            if (stop.stop_requested()) return;
        }
    }

    // Both return how long to stay away.

    Millis noteWithdrawal(const std::string& reason) {
        rejoinFactor_ =
            history_.wasReached.exchange(false) ? 1 : std::clamp<int64_t>(2 * rejoinFactor_, 1, kMaxRejoinFactor);
        const Millis delay = rejoinFactor_ * settings_.rejoinDelay;
        enter({Stage::kWithdrawn, fmt::format("{} It tries again in {}.", reason, formatAge(delay))});
        return delay;
    }

    Millis noteFailure(const Error& error) {
        const bool isAway = error.code == ErrorCode::kUnavailable;
        const Stage stage = state().stage;
        const bool wasIn = stage == Stage::kMember || stage == Stage::kZooKeeperAway;
        enter({isAway && wasIn ? Stage::kZooKeeperAway : Stage::kJoining, error.message});
        return isAway ? std::exchange(pause_, std::min(2 * pause_, kLongestPause)) : kPauseAfterRefusal;
    }

    void enter(const MembershipState& next) {
        {
            const std::scoped_lock lock(mutex_);
            if (std::exchange(state_, next) == next) return;
        }
        node_.setAnnounced(next.stage == Stage::kMember);
        if (next.stage == Stage::kMember) pause_ = kFirstPause;
        writeLog(next.stage == Stage::kMember ? "INFO" : "WARN",
                 fmt::format("Cluster: {}. {}", stageName(next.stage), next.reason));
        if (onChange_) onChange_(next);
    }

    HistoricalNode& node_;
    const MembershipSettings settings_;
    const Listener onChange_;
    AttendanceHistory history_;
    Millis pause_ = kFirstPause;
    int64_t rejoinFactor_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable_any stopped_;
    MembershipState state_{Stage::kJoining, "Connecting to ZooKeeper."};
    std::jthread thread_{[this](const std::stop_token& stop) {
        run(stop);
        node_.setAnnounced(false);
    }};
};

std::string_view stageName(Stage stage) {
    switch (stage) {
        case Stage::kJoining: return "joining";
        case Stage::kMember: return "member";
        case Stage::kZooKeeperAway: return "ZooKeeper away";
        case Stage::kWithdrawn: return "withdrawn";
    }
    return {};
}

Membership::Membership(HistoricalNode& node, MembershipSettings settings, Listener onChange)
    : member_(std::make_unique<Member>(node, std::move(settings), std::move(onChange))) {}

Membership::~Membership() = default;

const MembershipSettings& Membership::settings() const { return member_->settings(); }

MembershipState Membership::state() const { return member_->state(); }

}  // namespace henge
