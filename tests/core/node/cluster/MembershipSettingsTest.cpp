#include <gmock/gmock.h>
#include "core/node/NodeSettings.h"
#include "core/node/cluster/MembershipSettings.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

std::optional<MembershipSettings> settingsOf(const std::string& text) {
    Properties properties;
    properties.parse(R"(druid.segmentCache.locations=[{"path":"a","maxSize":"2k"},{"path":"b","maxSize":500}])"
                     "\n" +
                     text);
    return MembershipSettings::ofNode(NodeSettings::fromProperties(properties));
}

TEST(MembershipSettingsTest, ThereAreNoneWithoutZooKeeper) {
    EXPECT_FALSE(settingsOf(""));
    EXPECT_FALSE(settingsOf("druid.zk.service.host=localhost\ndruid.zk.service.enabled=false"));
}

TEST(MembershipSettingsTest, ReadsDruidsNames) {
    const MembershipSettings settings = settingsOf(R"(
        druid.host=data-1
        druid.zk.service.host=zk-1,zk-2:2182/tenant
        druid.zk.service.user=druid
        druid.zk.service.pwd={"type": "default", "password": "secret"}
        druid.zk.service.acl=true
        druid.zk.paths.base=prod/
        druid.zk.paths.loadQueuePath=/orders
        druid.announcer.segmentsPerNode=7
        druid.serverview.type=batch
        druid.escalator.type=basic
        druid.escalator.internalClientUsername=druid_system
        druid.escalator.internalClientPassword=word
        henge.cluster.rejoinDelay=PT0S)")
                                            .value();
    EXPECT_EQ(settings.address.str(), "data-1:8083");
    EXPECT_EQ(settings.zooKeeper.ensemble.chroot, "/tenant");
    EXPECT_EQ(settings.zooKeeper.credentials, "druid:secret");
    EXPECT_TRUE(settings.zooKeeper.isPrivate);
    EXPECT_EQ(settings.paths.segments, "/prod/segments");
    EXPECT_EQ(settings.paths.loadQueue, "/orders");
    EXPECT_EQ(settings.announcer.segmentsPerNode, 7);
    EXPECT_EQ(settings.maxBytes, 2500);
    EXPECT_FALSE(settings.presumesHttpInventory);
    EXPECT_EQ(settings.user + ":" + settings.password, "druid_system:word");
    EXPECT_EQ(settings.rejoinDelay, 0);
}

TEST(MembershipSettingsTest, NamesAWrongSetting) {
    for (const std::string line :
         {"druid.zk.service.host=a:b", "druid.zk.service.acl=true", "druid.zk.paths.base=/a/../b", "druid.host=a/b",
          "druid.announcer.maxBytesPerNode=10", "henge.cluster.pollPatience=PT0S"}) {
        EXPECT_THAT(errorOf([&] { settingsOf("druid.zk.service.host=localhost\n" + line); }).message,
                    testing::HasSubstr(line.substr(0, line.find('='))));
    }
}

}  // namespace

}  // namespace henge
