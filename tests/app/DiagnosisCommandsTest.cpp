#include <gmock/gmock.h>
#include <algorithm>
#include "tests/app/Hengectl.h"

namespace henge {

namespace {

using testing::HasSubstr;

constexpr const char* kOrders = "/druid-internal/v1/segments/changeRequests";

/// One segment, which its rule wants once and nobody serves.
class DiagnosisCommands : public Hengectl, protected FakeCluster {
protected:
    DiagnosisCommands() {
        coordinator.setUsed({Json(segment).set("replicationFactor", 1)});
        reply("rules", R"({"shop": [{"type": "loadForever", "tieredReplicants": {"hot": 1}}]})");
        reply("config", "{}");
        coordinator.setQueues(Json::Object{{first.name(), Json::Object()}, {second.name(), Json::Object()}});
        reply("metadata/datasources/shop/segments/" + idOf(segment), segment.dump());
        for (FakeDruid* server : {&first, &second})
            server->setReply(kOrders,
                             {200, R"([{"status": {"state": "FAILED", "failureCause": "[/deep] does not exist"}}])"});
    }

    void reply(const std::string& path, std::string body) {
        coordinator.setReply("/druid/coordinator/v1/" + path, {200, std::move(body)});
    }

    std::vector<std::string> orders() const {
        std::vector<std::string> bodies;
        for (const FakeDruid* server : {&coordinator, &broker, &first, &second}) {
            for (const ServerRequest& request : server->requests()) {
                if (request.method != "GET") bodies.push_back(request.body);
            }
        }
        return bodies;
    }

    const Json segment = segmentJson("shop", 0);
    const std::string zk = " --zk " + zooKeeper.address();
};

TEST_F(DiagnosisCommands, OnlyAProbeOrdersALoadAndItRepeatsTheRecord) {
    const CommandOutcome plain = run(fmt::format("explain --json ' \"{}\",'{}", idOf(segment), zk));
    EXPECT_EQ(plain.code, 1);
    const Json cause = plain.json().list("causes").at(0);
    EXPECT_EQ(cause.text("cause"), "load-failing");
    EXPECT_THAT(cause.list("offers").at(0).text("command"), HasSubstr("explain --probe"));
    EXPECT_THAT(run("doctor" + zk).output, HasSubstr("(load-failing, suspected)"));
    EXPECT_THAT(run("explain shop 1 jan 2024" + zk).output, HasSubstr("1 segment (1000 B): load-failing"));
    EXPECT_TRUE(orders().empty());

    const CommandOutcome probed = run("explain --probe " + idOf(segment) + zk);
    EXPECT_THAT(probed.output, HasSubstr("(deep-storage-missing, observed)"));
    EXPECT_THAT(probed.output, HasSubstr("The probe repeated the Coordinator's load order"));
    ASSERT_EQ(orders().size(), 1);
    EXPECT_EQ(parseJson(orders().front()), Json(Json::Array{Json(segment).set("action", "load")}));
}

TEST_F(DiagnosisCommands, AHealthyClusterGetsAnAllClearAndAnUncheckedSegmentDoesNot) {
    first.change(SegmentAction::kLoad, segment);
    const CommandOutcome doctor = run("doctor" + zk);
    EXPECT_EQ(doctor.output, "All is well.\n");
    EXPECT_EQ(doctor.code, 0);

    broker.stop();
    const CommandOutcome blind = run("explain --json " + idOf(segment) + zk);
    EXPECT_EQ(blind.code, 2);
    EXPECT_TRUE(blind.json()["healthy"].isNull());
    EXPECT_TRUE(blind.json().list("causes").empty());
}

TEST_F(Hengectl, ExplainNamesWhatIsWrongWithItsArguments) {
    expectRefusal("explain shop", "a datasource and a time");
    expectRefusal("explain shop soon", "\"soon\" is not a time");
    expectRefusal("explain shop today --time-zone CEST", "is not a time zone");
    expectRefusal("explain shop_2024-01-01T00:00:00.000Z_v1", "is not a segment id");
    expectRefusal("doctor --datasource nothing", "has no used or served segment");
}

}  // namespace

}  // namespace henge
