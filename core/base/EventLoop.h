#pragma once

#include <functional>
#include <memory>

#include "core/base/Time.h"

namespace henge {

/// Runs tasks one at a time on a thread of its own, so that state which only its tasks touch needs no lock.
class EventLoop {
public:
    using Task = std::function<void()>;

    EventLoop();
    ~EventLoop();

    /// Any thread may post. Tasks due at the same time run in the order posted, and must not throw.
    void post(Task task) { postAfter(0, std::move(task)); }
    void postAfter(Millis delay, Task task);

    /// Waits for the running task and discards the others, as well as any posted later.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
