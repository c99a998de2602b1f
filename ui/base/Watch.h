#pragma once

#include <optional>

#include "core/base/Result.h"
#include "core/base/Time.h"
#include "ui/base/Job.h"

namespace henge {

class Connection;

/// Decides when a look at a connection is due again: soon after its snapshot changes, at once after an action, and
/// when the evidence has aged. A change never stops a look that is under way, so a busy cluster cannot starve it.
class Pace {
public:
    /// If so, the look counts as begun.
    bool begin(Connection& connection, bool isLooking);
    void end();
    /// Makes the next look due, whatever has changed.
    void hurry() { isHurried_ = true; }

private:
    bool isHurried_ = true;
    bool wasSettled_ = false;
    uint64_t revision_ = 0;
    uint64_t numClears_ = 0;
    /// Since the last look began, or ended.
    Stopwatch clock_;
    double restMillis_ = 0;
};

/// Keeps a judgement of the shown connection up to date, in the background.
template <class Value>
class Watch {
public:
    using Look = Result<Value> (*)(Connection&, const std::stop_token&);

    /// `look` runs on a worker, and `renewed` on the GUI thread after each.
    Watch(Look look, std::function<void()> renewed) : look_(look), renewed_(std::move(renewed)) {}

    void poll(const std::shared_ptr<Connection>& connection) {
        if (!pace_.begin(*connection, job_.isRunning())) return;
        job_.start([look = look_, connection](const std::stop_token& stop) { return look(*connection, stop); },
                   [this](Result<Value> result) {
                       pace_.end();
                       latest_ = std::move(result);
                       renewed_();
                   });
    }

    void hurry() { pace_.hurry(); }

    void forget() {
        job_.cancel();
        pace_ = {};
        latest_.reset();
    }

    /// Nothing until the first look has ended.
    const std::optional<Result<Value>>& latest() const { return latest_; }

private:
    Look look_;
    std::function<void()> renewed_;
    Pace pace_;
    std::optional<Result<Value>> latest_;
    Job job_;
};

}  // namespace henge
