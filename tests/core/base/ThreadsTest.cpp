#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>

#include "core/base/EventLoop.h"
#include "core/base/ThreadPool.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

TEST(ThreadPool, RunsEachTaskOnceForManyCallers) {
    ThreadPool pool(4);
    std::vector<std::atomic<int>> counts(500);
    {
        std::vector<std::jthread> callers(6);
        for (std::jthread& caller : callers) {
            caller = std::jthread([&] {
                pool.forEach(10, [&](size_t i) { pool.forEach(50, [&](size_t j) { ++counts[50 * i + j]; }); });
            });
        }
    }
    for (const auto& count : counts) ASSERT_EQ(count, 6);
}

TEST(ThreadPool, HandsAFailureToTheCaller) {
    ThreadPool pool(3);
    const auto task = [](size_t index) {
        if (index == 70) fail(ErrorCode::kCorrupt, "Seventy.");
    };
    EXPECT_EQ(errorOf([&] { pool.forEach(100, task); }).message, "Seventy.");
}

TEST(EventLoop, RunsTasksInOrderOfTime) {
    std::vector<int> order;
    std::promise<void> done;
    EventLoop loop;
    loop.post([&] {
        loop.postAfter(kHour, [&] { order.push_back(4); });
        loop.post([&] { order.push_back(1); });
        loop.post([&] { order.push_back(2); });
        loop.postAfter(20, [&] {
            order.push_back(3);
            done.set_value();
        });
    });
    done.get_future().wait();
    loop.stop();
    EXPECT_THAT(order, testing::ElementsAre(1, 2, 3));
}

}  // namespace

}  // namespace henge
