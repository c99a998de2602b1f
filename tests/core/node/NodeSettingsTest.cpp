#include <gmock/gmock.h>
#include <cstdlib>
#include "core/node/NodeSettings.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

NodeSettings settingsOf(std::string_view text) {
    Properties properties;
    properties.parse(R"(druid.segmentCache.locations=[{"path":"var/cache","maxSize":"2g"}])");
    properties.parse(text);
    return NodeSettings::fromProperties(properties);
}

std::string refusalOf(std::string_view text) {
    return errorOf([&] { settingsOf(text); }).message;
}

TEST(NodeSettings, ReadsDruidsSpellings) {
    const NodeSettings settings = settingsOf(R"(
druid.segmentCache.locations=[{"path":"a","maxSize":"2GiB","freeSpacePercent":1.5},\
                              {"path":"b","maxSize":300000000000}, {"path":"c"}]
druid.segmentCache.locationSelector.strategy=roundRobin
druid.server.maxSize=300g
druid.server.tier=hot
druid.server.priority=-1
druid.host=historical-1.example:8084
druid.zk.service.host=zk.example)");
    EXPECT_EQ(settings.locations.at(0).maxBytes, int64_t{2} << 30);
    EXPECT_EQ(settings.locations.at(0).freeSpacePercent, 1.5);
    EXPECT_EQ(settings.locations.at(1).maxBytes, settings.maxServerBytes);
    EXPECT_EQ(settings.locations.at(2).maxBytes, INT64_MAX);
    EXPECT_EQ(settings.locationStrategy, LocationStrategy::kRoundRobin);
    EXPECT_EQ(fmt::format("{} {} {} {}", settings.tier, settings.priority, settings.bindHost, settings.port),
              "hot -1 historical-1.example 8084");
    EXPECT_EQ(settings.dropDelay, 30 * kSecond);
}

TEST(NodeSettings, ListensOnLoopbackUnlessTold) {
    EXPECT_EQ(settingsOf("").bindHost, "127.0.0.1");
    EXPECT_EQ(settingsOf("").dropDelay, 0);
    EXPECT_EQ(settingsOf("druid.zk.service.host=localhost:2181").bindHost, "127.0.0.1");
}

TEST(NodeSettings, FillsInPlaceholdersWhereTheyAreRead) {
    const TemporaryFolder folder;
    writeFile(folder.path() / "tier", "cold\n");
    setenv("HENGE_TEST_FOLDER", folder.path().c_str(), 1);
    const NodeSettings settings = settingsOf(R"(
druid.segmentCache.locations=[{"path":"${env:HENGE_TEST_FOLDER}/cache","maxSize":"${env:HENGE_TEST_UNSET:-1k}"}]
druid.server.tier=${file:UTF-8:${env:HENGE_TEST_FOLDER}/tier}
druid.service=$${kept}
druid.metadata.storage.connector.password=${env:HENGE_TEST_UNSET})");
    EXPECT_EQ(settings.locations.at(0).folder, folder.path() / "cache");
    EXPECT_EQ(settings.locations.at(0).maxBytes, 1000);
    EXPECT_EQ(settings.tier, "cold");
    EXPECT_EQ(settings.service, "${kept}");
    EXPECT_EQ(refusalOf("druid.host=${env:HENGE_TEST_UNSET}"),
              "druid.host is wrong. ${env:HENGE_TEST_UNSET} has no value.");
}

TEST(NodeSettings, AWrongOrUnsupportedSettingIsNamed) {
    for (const std::string_view line :
         {"druid.segmentCache.locations=", R"(druid.segmentCache.locations=[{"path":"a"},{"path":"./a/"}])",
          R"(druid.segmentCache.locations=[{"path":"a","maxSize":"2GB"}])",
          R"(druid.segmentCache.locations=[{"path":"a","maxsize":"2g"}])",
          "druid.segmentCache.locationSelector.strategy=best", "druid.generic.useDefaultValueForNull=true",
          "druid.expressions.useStrictBooleans=false", "druid.enableTlsPort=true",
          R"(druid.auth.authenticatorChain=["basic"])", "druid.discovery.type=k8s"}) {
        EXPECT_THAT(refusalOf(line), HasSubstr(std::string(line.substr(0, line.find('='))))) << line;
    }
    EXPECT_EQ(refusalOf("druid.generic.useDefaultValueForNull=false\ndruid.auth.authenticatorChain=[\"allowAll\"]"),
              "");
}

}  // namespace

}  // namespace henge
