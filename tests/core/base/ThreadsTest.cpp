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

/// Keeps a pool busy with naps of a millisecond, at some rank, until it is destroyed.
class EndlessJob {
public:
    EndlessJob(ThreadPool& pool, int32_t rank)
        : caller_([this, &pool, rank](const std::stop_token& stop) {
              const ThreadPool::Priority priority(rank);
              errorOf([&] {
                  pool.forEach(SIZE_MAX / 2, [&](size_t) {
                      if (stop.stop_requested()) fail(ErrorCode::kCancelled, "Stopped.");
                      nap();
                      ++numDone;
                  });
              });
          }) {
        while (numDone < 20) nap();
    }

    static void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

    std::atomic<int> numDone = 0;

private:
    std::jthread caller_;
};

TEST(ThreadPool, AHigherRankTakesTheThreadsOfARunningJob) {
    ThreadPool pool(4);
    const EndlessJob low(pool, -1);
    const int numBefore = low.numDone;
    pool.forEach(800, [](size_t) { EndlessJob::nap(); });
    // With its helpers it would do 3,200 in that time, and on its own thread alone 200.
    EXPECT_LT(low.numDone - numBefore, 120);
}

TEST(ThreadPool, ALowerRankIsSlowedButNotStarved) {
    ThreadPool pool(2);
    const EndlessJob high(pool, 5);
    const ThreadPool::Priority priority(0);
    int numDone = 0;
    pool.forEach(15, [&](size_t) {
        EndlessJob::nap();
        ++numDone;
    });
    EXPECT_EQ(numDone, 15);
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
