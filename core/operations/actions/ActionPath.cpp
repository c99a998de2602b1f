#include "core/operations/actions/ActionPath.h"

#include <algorithm>
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/EmbeddedConnection.h"
#include "core/operations/actions/Execution.h"
#include "core/operations/actions/Planning.h"

namespace henge {

namespace {

using State = ActionOutcome::State;

Plan planFor(Planner& planner, const Change& change, const std::string& cluster) {
    Plan plan = std::visit([&](const auto& each) { return planChange(planner, each); }, change);
    plan.isNeeded = plan.isNeeded && !isEmpty(plan.change);
    plan.title = plan.isNeeded ? titleOf(plan.change) : "Nothing to change";
    plan.cluster = cluster;
    return plan;
}

void checkDanger(const Plan& plan, const Confirmation& confirmation) {
    if (plan.numEndangered == 0) return;
    if (confirmation.cluster != plan.cluster || confirmation.numEndangered != plan.numEndangered) {
        fail(ErrorCode::kNotAllowed, "This endangers {} on {}, and needs a confirmation that names both.",
             countOf(plan.numEndangered, "segment"), plan.cluster);
    }
}

}  // namespace

ActionPath::ActionPath(std::shared_ptr<Connection> connection, const Path& dataFolder,
                       std::shared_ptr<LocalMember> member)
    : connection_(std::move(connection)), member_(std::move(member)), log_(logIn(dataFolder)) {
    if (const auto* node = dynamic_cast<const EmbeddedConnection*>(connection_.get())) {
        cluster_ = clusterKey_ = "embedded";
        if (!node->isReadOnly()) permission_ = {};
    } else if (const auto* cluster = dynamic_cast<const ClusterConnection*>(connection_.get())) {
        cluster_ = cluster->name();
        clusterKey_ = cluster->key();
    }
}

bool ActionPath::allowsChanges() const {
    const std::scoped_lock lock(mutex_);
    return permission_.stop_possible();
}

void ActionPath::allowChanges(bool isAllowed) {
    const std::scoped_lock lock(mutex_);
    if (isAllowed == permission_.stop_possible()) return;
    permission_.request_stop();
    permission_ = isAllowed ? std::stop_source() : std::stop_source(std::nostopstate);
}

Result<std::vector<SegmentId>> ActionPath::identify(const std::vector<std::string>& ids,
                                                    const std::stop_token& stop) const {
    return attempt([&] {
        Planner planner(*connection_, stop, member_.get());
        return identifySegments(planner, ids);
    });
}

Result<Plan> ActionPath::plan(const Action& action, const std::stop_token& stop) const {
    return attempt([&] {
        Planner planner(*connection_, stop, member_.get());
        Plan remarks;
        Plan plan = planFor(planner, resolve(planner, action, remarks), cluster_);
        plan.consequences.insert(plan.consequences.end(), remarks.consequences.begin(), remarks.consequences.end());
        return plan;
    });
}

Result<Plan> ActionPath::planMembership(const MembershipChange& wish, const std::stop_token& stop) const {
    return attempt([&] {
        Planner planner(*connection_, stop, member_.get());
        return planFor(planner, wish, cluster_);
    });
}

std::string ActionPath::obstacleToUndo(const LogEntry& entry) const {
    if (entry.state == State::kRunning) return "It is still under way.";
    if (entry.state == State::kFailed) return "It changed nothing.";
    if (entry.undoneBy != 0) return fmt::format("Action {} has undone it.", entry.undoneBy);
    if (!entry.hasInverse) return "What it changed is not known.";
    if (entry.clusterKey != clusterKey_)
        return fmt::format("It was done on {}, and this is {}.", entry.cluster, cluster_);
    return "";
}

Result<Plan> ActionPath::planUndo(int64_t number, const std::stop_token& stop) const {
    return attempt([&] {
        const std::vector<LogEntry> entries = log_.entries();
        const auto entry = std::ranges::find(entries, number, &LogEntry::number);
        if (entry == entries.end()) fail(ErrorCode::kInvalidInput, "The log has no action {}.", number);
        if (const std::string obstacle = obstacleToUndo(*entry); !obstacle.empty())
            fail(ErrorCode::kNotAllowed, "Action {} cannot be undone. {}", number, obstacle);
        const std::optional<Change> inverse = inverseOf(log_.changeOf(number));
        if (!inverse) fail(ErrorCode::kNotAllowed, "What action {} changed is not known.", number);

        Planner planner(*connection_, stop, member_.get());
        planner.isUndo = true;
        Plan plan = planFor(planner, *inverse, cluster_);
        plan.undoes = number;
        plan.note(fmt::format("This undoes action {} of {} UTC: {}.", number,
                              formatBriefTime(entry->time - entry->time % kSecond), entry->title));
        if (entry->undoDeadline && *entry->undoDeadline < now())
            plan.warn("Its deadline has passed, so the cluster may have deleted the segments.");
        return plan;
    });
}

Result<ActionOutcome> ActionPath::carryOut(const Plan& confirmed, const Confirmation& confirmation,
                                           const std::stop_token& stop, const Progress& progress) {
    return attempt([&]() -> ActionOutcome {
        std::unique_lock lock(mutex_);
        if (!permission_.stop_possible() && !isLeaving(confirmed.change))
            fail(ErrorCode::kNotAllowed, "The connection to {} is read-only.", cluster_);
        const ChangePermit permit(permission_.get_token());
        lock.unlock();
        if (confirmed.cluster != cluster_)
            fail(ErrorCode::kNotAllowed, "The plan was made for {}, and this is {}.", confirmed.cluster, cluster_);
        if (!confirmed.isNeeded) return {State::kDone, "Nothing needed changing."};
        checkDanger(confirmed, confirmation);

        Planner planner(*connection_, stop, member_.get());
        planner.isUndo = confirmed.undoes != 0;
        const Plan plan = planFor(planner, confirmed.change, cluster_);
        if (plan.numEndangered > confirmed.numEndangered) {
            fail(ErrorCode::kNotAllowed, "The cluster has changed: this now endangers {}, where the plan showed {}.",
                 countOf(plan.numEndangered, "segment"), formatCount(confirmed.numEndangered));
        }
        if (!plan.isNeeded) return {State::kDone, "It had become so in the meantime, so nothing was sent."};

        const std::string author = userAndHost();
        const std::string comment(trimmed(confirmation.comment));
        auto entry = attempt([&] {
            return log_.begin({.time = now(),
                               .clusterKey = clusterKey_,
                               .cluster = cluster_,
                               .author = author,
                               .comment = comment,
                               .title = plan.title,
                               .undoDeadline = plan.undoDeadline,
                               .undoes = confirmed.undoes},
                              plan.change);
        });
        if (!entry && !isLeaving(plan.change))
            fail(ErrorCode::kIo, "Nothing was sent, because it cannot be logged. {}", entry.error().message);

        DruidOrders orders(routeOf(*connection_), permit, {author, comment.empty() ? "Henge: " + plan.title : comment},
                           stop);
        Executor executor{planner, orders, progress};
        const auto result =
            attempt([&] { return std::visit([&](const auto& each) { return execute(executor, each); }, plan.change); });
        connection_->evidence().clear();
        ActionOutcome outcome =
            result ? *result
                   : ActionOutcome{State::kUnknown, "Whether it took effect is not known. " + result.error().message,
                                   plan.change};
        if (!entry) {
            outcome.text += " It could not be logged. " + entry.error().message;
            return outcome;
        }
        outcome.number = entry->number();
        outcome.canUndo = outcome.changed && inverseOf(*outcome.changed);
        if (const Result<> logged = attempt([&] { entry->finish(outcome); }); !logged)
            outcome.text += " The outcome could not be logged. " + logged.error().message;
        return outcome;
    });
}

}  // namespace henge
