#pragma once

#include <functional>
#include <memory>
#include "core/node/cluster/MembershipSettings.h"

namespace henge {

class HistoricalNode;

struct MembershipState {
    enum class Stage : uint8_t {
        /// Not announced yet, or not again: ZooKeeper is not up, refuses, or another process has the name.
        kJoining,
        kMember,
        /// It was a member and has lost its connection. It repairs its announcement once ZooKeeper is back.
        kZooKeeperAway,
        /// It took its announcement back because the Coordinator cannot reach it.
        kWithdrawn,
    };

    Stage stage = Stage::kJoining;
    /// Why, for a person.
    std::string reason;

    bool operator==(const MembershipState&) const = default;
};

/// "joining", "member", "ZooKeeper away" or "withdrawn".
std::string_view stageName(MembershipState::Stage stage);

/// Makes a node one of a cluster's Historicals for as long as this lives: it announces the node and its segments in
/// ZooKeeper, obeys the load queue there, and withdraws if the Coordinator cannot call. Any thread may call.
class Membership {
public:
    /// Called on a thread of the membership's, with no lock held, and never after the destructor has returned.
    using Listener = std::function<void(const MembershipState&)>;

    /// Returns at once, and joins in the background. `node` must outlive this, and its port must be open.
    Membership(HistoricalNode& node, MembershipSettings settings, Listener onChange = {});
    /// Takes the announcement back. It can take a second or two if ZooKeeper does not answer.
    ~Membership();

    const MembershipSettings& settings() const;
    MembershipState state() const;

private:
    class Member;
    std::unique_ptr<Member> member_;
};

}  // namespace henge
