#include <gmock/gmock.h>
#include "core/net/Gzip.h"
#include "core/operations/zookeeper/ZooKeeperBrowser.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ZnodePayload, KeepsADuplicateKeyAndNamesItsFormat) {
    const ZnodePayload record = ZnodePayload::decode(gzipped(R"({"type":"dataNodeService","type":"historical"})"), {});
    EXPECT_THAT(record.text, testing::AllOf(HasSubstr("dataNodeService"), HasSubstr("historical")));
    EXPECT_EQ(record.format, "JSON in gzip, 46 B unpacked");
    EXPECT_EQ(ZnodePayload::decode("{<b>", {}).format, "Text");
    EXPECT_EQ(ZnodePayload::decode("\x01z", {}).text, "000000  01 7a\n");
    EXPECT_EQ(ZnodePayload::decode(gzipped("some text").substr(0, 14), {}).format, "Gzip that cannot be unpacked");
    EXPECT_EQ(ZnodePayload::decode(std::string(900'000, 'x'), {}).format, "Text, shown in part");
}

TEST(ZnodeMeaning, NamesServersAndSegmentsUnderTheBaseOnly) {
    const Json segment = segmentJson("sales", 1);
    const ZnodeMeaning order = meaningOfZnode("/a/b/loadQueue/h:1/" + idOf(segment), "/a/b");
    EXPECT_EQ(order.server, "h:1");
    EXPECT_EQ(order.segment, SegmentSummary::fromJson(segment).id);
    EXPECT_EQ(meaningOfZnode("/internal-discovery/BROKER/b:1", "").role, ServerRole::kBroker);
    EXPECT_EQ(meaningOfZnode("/druid2/segments", "/druid").label, "");
    EXPECT_EQ(ZnodePayload::decode(Json(Json::Array{segment}).dump(), meaningOfZnode("/d/segments/h:1/x", "/d"))
                  .segments.size(),
              1);
}

class Browsing : public testing::Test {
protected:
    ZnodeView look() { return orThrow(browser.look(interest, {})); }

    std::vector<std::string> paths() {
        const Result<ZnodeView> view = browser.look(interest, {});
        std::vector<std::string> all;
        if (!view) return all;
        for (const ZnodeOutline::Line& line : view->outline->lines())
            all.push_back(line.path() + (line.isLeader() ? " leads" : ""));
        return all;
    }

    ZooKeeperServer server;
    ZnodeInterest interest;
    ZooKeeperBrowser browser{{orThrow(ZooKeeperEnsemble::parse(server.address() + "/root"))}, "/druid"};
};

TEST_F(Browsing, FollowsOnlyWhatIsOpen) {
    const std::string election = "/druid/coordinator/_COORDINATOR";
    server.put("/root" + election + "/_c_z-latch-0000000001", "http://c:1");
    server.put("/root" + election + "/_c_a-latch-0000000002", "http://c:2");
    server.put("/root/druid/internal-discovery/COORDINATOR/c:1", "{}");
    EXPECT_THAT(paths(), ElementsAre("/druid"));
    interest.openDownTo(election);
    interest.selected = election + "/_c_z-latch-0000000001";
    EXPECT_THAT(paths(), ElementsAre("/druid", "/druid/coordinator", election, interest.selected + " leads",
                                     election + "/_c_a-latch-0000000002", "/druid/internal-discovery"));
    const ZnodeView view = look();
    EXPECT_EQ(view.selected->payload.text, "http://c:1");
    EXPECT_EQ(view.sessions.at(view.stats.at(interest.selected).owner).str(), "c:1");

    server.put("/root/druid/internal-discovery/COORDINATOR/c:3", "{}");
    EXPECT_EQ(look(), view);
    EXPECT_FALSE(browser.hasNews());

    server.put("/root" + interest.selected, "changed");
    ASSERT_TRUE(eventually([&] { return browser.hasNews(); }));
    EXPECT_EQ(look().selected->payload.text, "changed");
    server.remove("/root" + interest.selected);
    EXPECT_TRUE(eventually([&] { return paths().at(3) == election + "/_c_a-latch-0000000002 leads"; }));
    EXPECT_EQ(look().selected->state, ZnodeContent::State::kGone);
}

TEST_F(Browsing, SizesAClosedListingAndSurvivesRefusalsAndRestarts) {
    for (int i = 0; i < 500; ++i) server.put(fmt::format("/root/druid/loadQueue/h:1/{:096}", i), "");
    server.put("/root/secret/key", "x");
    server.forbidReading("/root/secret");
    interest = {.open = {"/secret"}, .selected = "/secret"};
    const ZnodeView view = look();
    EXPECT_EQ(view.stats.at("/druid/loadQueue/h:1").numListingBytes, 50'000 + ZnodeView::kAnswerOverhead);
    EXPECT_TRUE(view.outline->listingOf("/secret")->isForbidden);
    EXPECT_EQ(view.selected->state, ZnodeContent::State::kForbidden);

    server.stop();
    EXPECT_FALSE(browser.look(interest, {}));
    server.start();
    server.put("/root/later", "");
    EXPECT_TRUE(eventually([&] { return paths().size() == 3; }));
}

}  // namespace

}  // namespace henge
