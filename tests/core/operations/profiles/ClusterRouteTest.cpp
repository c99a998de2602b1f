#include <gmock/gmock.h>
#include "core/client/ClusterRoute.h"
#include "core/client/DruidClient.h"
#include "core/net/ZooKeeperLink.h"
#include "core/operations/ClusterConnection.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kAnnsHeader = "Basic YW5uOnNlc2FtZQ==";

std::string loginIn(const ServerRequest& request) {
    const auto header = request.headers.find("authorization");
    return header == request.headers.end() ? "" : header->second;
}

ServerReply redirectTo(const std::string& url) { return {.status = 307, .headers = {{"Location", url}}}; }

TEST(AddressMap, TakesTheFirstEntryThatMatches) {
    const AddressMap map = orThrow(AddressMap::parse("A:1 = x:2, a=y\r\n*.inside=[::1]:9,*:7=z"));
    EXPECT_EQ(map({"a", 1}).str(), "x:2");
    EXPECT_EQ(map({"A", 5}).str(), "y:5");
    EXPECT_EQ(map({"h.inside", 5}).str(), "[::1]:9");
    EXPECT_EQ(map({"notinside", 5}).str(), "notinside:5");
    EXPECT_EQ(map({"b", 7}).str(), "z:7");
    for (const char* text : {"a", "a=", "=b", "a=*", "a=b=c", "a:0=b", "a=http://b"})
        EXPECT_FALSE(AddressMap::parse(text)) << text;
}

TEST(ClusterAddress, HasOneKeyForAUrlAndRepeatsNoPassword) {
    EXPECT_EQ(orThrow(keyOf({.url = " HTTPS://Druid/a/unified-console.html#segments"})), "https://druid:443/a");
    EXPECT_THAT(keyOf({.url = "druid:8888"}).error().message, HasSubstr("write http://"));
    EXPECT_THAT(keyOf({.url = "http://ann:sesame@druid"}).error().message, Not(HasSubstr("sesame")));
    EXPECT_THAT(connectToCluster({.url = "http://127.0.0.1:1", .socksProxy = "ann:sesame@b:1"}).error().message,
                Not(HasSubstr("sesame")));
}

TEST(ClusterRoute, SendsCredentialsOnlyToTheClustersOwnServers) {
    FakeDruid entry;
    FakeDruid member;
    FakeDruid stranger;
    entry.setReply("/in", redirectTo("http://member.invalid:1/there"));
    entry.setReply("/out", redirectTo(stranger.url() + "/there"));
    const auto route = std::make_shared<ClusterRoute>(ClusterAddress{
        .url = entry.url(), .user = "ann", .mappings = "member.invalid=" + member.name(), .password = "sesame"});
    route->setServers({.servers = {{.url = "http://member.invalid:1"}}});
    HttpClient client(route);

    ASSERT_TRUE(client.fetch({.method = "POST", .url = entry.url() + "/in", .body = "order"}));
    EXPECT_EQ(loginIn(member.requests().at(0)), kAnnsHeader);
    EXPECT_EQ(member.requests().at(0).body, "order");
    EXPECT_EQ(member.requests().at(0).headers.at("host"), "member.invalid:1");

    EXPECT_EQ(orThrow(client.fetch({.method = "POST", .url = entry.url() + "/out"})).status, 307);
    ASSERT_TRUE(client.fetch({.url = entry.url() + "/out"}));
    ASSERT_EQ(stranger.requests().size(), 1);
    EXPECT_EQ(loginIn(stranger.requests()[0]), "");
}

TEST(ClusterRoute, KeepsThePasswordOffPlainHttpBehindHttps) {
    ClusterRoute route({.url = "https://gate.invalid", .user = "ann", .password = "sesame"});
    route.setServers({.servers = {{.url = "http://a.invalid:1"}, {.url = "https://b.invalid:1"}}});
    EXPECT_FALSE(route.isOwn("http://a.invalid:1/status"));
    EXPECT_TRUE(route.isOwn("https://b.invalid:1/status"));
}

TEST(ClusterRoute, TellsAWrongPasswordFromAMissingPermission) {
    FakeDruid druid;
    const auto problemOf = [&](int status) {
        druid.setReply("/druid/coordinator/v1/leader", {status});
        return readCluster({.url = druid.url(), .user = "ann", .password = "sesame"}, {}).error().message;
    };
    EXPECT_THAT(problemOf(401), HasSubstr("the password or the user is wrong"));
    EXPECT_THAT(problemOf(403), HasSubstr("\"ann\" lacks the permission"));
    EXPECT_THAT(problemOf(404), HasSubstr("druid.router.managementProxy.enabled"));
}

TEST(ClusterRoute, CarriesEveryFollowerOfAClusterInZooKeeper) {
    const FakeCluster cluster;
    ASSERT_TRUE(readCluster({.zooKeeper = "zk.invalid",
                             .user = "ann",
                             .mappings = "zk.invalid=" + cluster.zooKeeper.address(),
                             .password = "sesame"},
                            {}));
    for (const FakeDruid* druid : {&cluster.coordinator, &cluster.first}) {
        ASSERT_FALSE(druid->requests().empty());
        for (const ServerRequest& request : druid->requests()) EXPECT_EQ(loginIn(request), kAnnsHeader) << request.path;
    }
}

TEST(ClusterRoute, LogsInToZooKeeperUnderAChroot) {
    const ZooKeeperServer server;
    ZooKeeperLink owner({HostAndPort::parse(server.address()).value()},
                        {.credentials = "ann:sesame", .isPrivate = true}, {[](const std::string&) {}, [] {}});
    ASSERT_EQ(owner.awaitStatus(kMinute, {}), ZooKeeperLink::Status::kConnected);
    for (const char* path : {"/tenant", "/tenant/prod", "/tenant/prod/announcements"})
        ASSERT_TRUE(orThrow(owner.run({{ZooKeeperCall::Kind::kCreatePersistent, path}}, {})).at(0).isDone());

    ClusterAddress address{server.address() + "/tenant", "/prod"};
    EXPECT_THAT(readCluster(address, {}).error().message, HasSubstr("without credentials"));
    address.zooKeeperUser = "ann";
    address.zooKeeperPassword = "barley";
    EXPECT_THAT(readCluster(address, {}).error().message, HasSubstr("the password is wrong"));
    address.zooKeeperPassword = "sesame";
    EXPECT_TRUE(readCluster(address, {}));
}

}  // namespace

}  // namespace henge
