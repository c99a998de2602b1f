#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include "core/net/Gzip.h"
#include "core/node/telemetry/Emitter.h"
#include "tests/core/node/telemetry/Recipient.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

namespace {

using testing::ElementsAre;

class HttpEmitterTest : public testing::Test {
protected:
    void start(const std::map<std::string, std::string>& settings = {}) {
        Properties properties;
        properties.parse(recipient.settings());
        for (const auto& [name, value] : settings) properties.set("druid.emitter.http." + name, value);
        emitter = makeEmitter(properties);
    }

    void emit(int first, int last) {
        for (int number = first; number <= last; ++number) emitter->emit("metrics", std::to_string(number));
    }

    std::vector<std::string> bodies(size_t numAwaited = 0) {
        eventually([&] { return recipient.batches().size() >= numAwaited; });
        std::vector<std::string> texts;
        for (const ServerRequest& batch : recipient.batches())
            texts.push_back(orThrow(inflatedIfGzip(batch.body, 1000)));
        return texts;
    }

    Recipient recipient;
    std::unique_ptr<Emitter> emitter;
};

TEST_F(HttpEmitterTest, FlushesByCountAndAtAStop) {
    start({{"flushCount", "2"}, {"flushTimeOut", "9223372036854775807"}});
    emit(1, 5);
    EXPECT_THAT(bodies(2), ElementsAre("[1,2]\n", "[3,4]\n"));
    emitter.reset();
    EXPECT_EQ(bodies().back(), "[5]\n");
}

TEST_F(HttpEmitterTest, FlushesByTime) {
    start({{"flushMillis", "50"}});
    emit(1, 1);
    EXPECT_THAT(bodies(1), ElementsAre("[1]\n"));
}

TEST_F(HttpEmitterTest, KeepsBatchesWithinTheirSize) {
    start({{"maxBatchSize", "8"}});
    emit(1, 4);
    emit(1'000'000, 1'000'000);
    emitter.reset();
    EXPECT_THAT(bodies(), ElementsAre("[1,2,3]\n", "[4]\n"));
}

TEST_F(HttpEmitterTest, SendsLinesWithGzipAndALogin) {
    start({{"batchingStrategy", "NEWLINES"},
           {"contentEncoding", "GZIP"},
           {"basicAuthentication", R"({"type": "default", "password": "me:pass"})"}});
    emit(1, 2);
    emitter.reset();
    ASSERT_THAT(bodies(), ElementsAre("1\n2\n"));
    ServerRequest request = recipient.batches()[0];
    EXPECT_EQ(request.path, "/in");
    EXPECT_NE(request.body, "1\n2\n");
    EXPECT_EQ(request.headers["content-encoding"], "gzip");
    EXPECT_EQ(request.headers["authorization"], "Basic " + absl::Base64Escape("me:pass"));
}

TEST_F(HttpEmitterTest, KeepsTheNewestBatchesThroughAnOutage) {
    recipient.status = 503;
    start({{"flushCount", "1"}, {"batchQueueSizeLimit", "3"}});
    emit(1, 1);
    ASSERT_TRUE(eventually([&] { return recipient.numCalls > 0; }));
    emit(2, 100);
    recipient.status = 200;
    EXPECT_THAT(bodies(3), ElementsAre("[98]\n", "[99]\n", "[100]\n"));
}

TEST_F(HttpEmitterTest, ARecipientThatWorksGetsAllOfABurst) {
    start({{"flushCount", "1"}, {"batchQueueSizeLimit", "3"}});
    emit(1, 100);
    EXPECT_EQ(bodies(100).size(), 100);
}

TEST_F(HttpEmitterTest, ARefusedBatchDoesNotHoldUpTheNext) {
    recipient.status = 413;
    start({{"flushCount", "1"}});
    emit(1, 1);
    ASSERT_TRUE(eventually([&] { return recipient.numCalls > 0; }));
    recipient.status = 200;
    emit(2, 2);
    EXPECT_THAT(bodies(1), ElementsAre("[2]\n"));
}

TEST_F(HttpEmitterTest, ASilentRecipientHoldsUpNeitherEventsNorAStop) {
    recipient.status = Recipient::kSilence;
    start({{"flushCount", "1"}, {"flushTimeOut", "100"}});
    emit(1, 1);
    ASSERT_TRUE(eventually([&] { return recipient.numCalls > 0; }));
    const Stopwatch stopwatch;
    emit(2, 1000);
    emitter.reset();
    EXPECT_LT(stopwatch.elapsedMillis(), 5000);
}

}  // namespace

}  // namespace henge
