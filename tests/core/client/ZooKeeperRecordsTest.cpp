#include <gtest/gtest.h>

#include <random>

#include "core/client/ZooKeeperRecords.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

constexpr std::string_view kRecord =
    R"({"druidNode":{"host":"h","plaintextPort":8083,"tlsPort":8283,"enableTlsPort":true},"nodeType":"historical",)"
    R"("services":{"dataNodeService":{"type":"dataNodeService","tier":"hot","maxSize":20000000000,)"
    R"("type":"historical","priority":3}},"startTime":"1970-01-01T00:00:01.000Z"})";

TEST(ZooKeeperRecords, ReadsServers) {
    EXPECT_EQ(
        readDiscoveryRecord("/d/HISTORICAL/h:8283", kRecord),
        (Server{Name("h:8283"), ServerRole::kHistorical, "https://h:8283", Name("hot"), 3, 20'000'000'000, 1000}));
    EXPECT_EQ(readDiscoveryRecord("/d/MIDDLE_MANAGER/h:1", "damaged"),
              (Server{Name("h:1"), ServerRole::kMiddleManager, "http://h:1"}));
    EXPECT_EQ(readDiscoveryRecord("/d/BROKER/user@h:1?", kRecord).value().url, "");
    EXPECT_FALSE(readDiscoveryRecord("/d/historical/h:1", kRecord));
    EXPECT_EQ(readAnnouncement("/d/h:1", R"({"type":"historical","hostAndTlsPort":null,"tier":"t","maxSize":5})"),
              (Server{Name("h:1"), ServerRole::kHistorical, "http://h:1", Name("t"), 0, 5, 0, false}));
    EXPECT_FALSE(readAnnouncement("/d/h:1", R"({"type":"indexer-executor"})"));
}

TEST(ZooKeeperRecords, DamageNeverThrowsOrChangesWhoIsCalled) {
    std::mt19937 random(6);
    const auto damaged = [&](std::string text) {
        text[random() % text.size()] = "9-\"{[,x"[random() % 7];
        return text;
    };
    const std::string request = segmentJson("shop", 1).set("action", "load").dump();
    for (int round = 0; round < 3000; ++round) {
        ASSERT_TRUE(readDiscoveryRecord("/d/PEON/h:1", damaged(std::string(kRecord))).value().url.ends_with("://h:1"));
        if (const auto entry = readLoadQueueEntry("/d/h:1/id", damaged(request))) {
            ASSERT_EQ(entry->server.str(), "h:1");
        }
        if (const auto segments = readServedSegments(damaged("[" + request + "]"))) {
            ASSERT_GE(segments->at(0).numBytes, 0);
        }
    }
}

}  // namespace

}  // namespace henge
