#include "tests/app/Hengectl.h"

namespace henge {

namespace {

using testing::HasSubstr;

const std::string kApi = "/druid/coordinator/v1/";

class ForecastCommands : public Hengectl, protected FakeCluster {
protected:
    ForecastCommands() {
        first.change(SegmentAction::kLoad, segment);
        coordinator.setUsed({segment});
        coordinator.setReply(kApi + "rules",
                             {200, R"({"_default": [{"type":"loadForever","tieredReplicants":{"hot":1}}]})"});
    }

    /// Returns the exit status.
    int run(const std::string& arguments, std::string_view input = "") {
        const CommandOutcome outcome = Hengectl::run(arguments + zk, input);
        output = outcome.output;
        return outcome.code;
    }

    const Json segment = segmentJson("shop", 0);
    const std::string zk = " --zk " + zooKeeper.address();
    std::string output;
};

TEST_F(ForecastCommands, PreviewJudgesAndOnlyReads) {
    ASSERT_EQ(run("rules --defaults"), 0);
    EXPECT_EQ(run("preview --defaults -", std::string(output)), 0);
    EXPECT_THAT(output, HasSubstr("everything fits"));
    EXPECT_EQ(run("preview --drain " + first.name()), 0);

    EXPECT_EQ(run("preview input --datasource shop --json", R"([{"type": "dropForever"}])"), 1);
    EXPECT_EQ(parseJson(output).list("losses").at(0)["ids"], Json(Json::Array{idOf(segment)}));
    EXPECT_EQ(run("preview --ids --lose " + first.name()), 1);
    EXPECT_THAT(output, HasSubstr(idOf(segment)));
    const char* thrice = R"([{"type": "loadForever", "tieredReplicants": {"hot": 3}}])";
    EXPECT_EQ(run("preview - --datasource shop", thrice), 1);
    EXPECT_EQ(run("preview - --datasource shop --add hot", thrice), 0);
    EXPECT_EQ(run("preview - --datasource shop", R"([{"type": "loadByMood"}])"), 2);
    EXPECT_THAT(output, HasSubstr("Unknown: "));
    for (const ServerRequest& request : coordinator.requests()) EXPECT_EQ(request.method, "GET");
}

TEST_F(ForecastCommands, BadInputIsNamed) {
    for (const auto& [arguments, cause] : {std::pair("preview -", "whose rules"),
                                           {"preview absent.json --defaults", "absent.json"},
                                           {"preview - --defaults", "Did you mean \"tieredReplicants\"?"},
                                           {"preview --at 2001", "in the past"},
                                           {"preview --lose x:1", "No Historical is named"},
                                           {"preview --datasource shpo", "Did you mean \"shop\"?"},
                                           {"queues --watch 0", "--watch"}}) {
        expectRefusal(arguments + zk, cause, R"([{"type": "loadForever", "tieredReplicas": {}}])");
    }
}

TEST_F(ForecastCommands, QueuesReadSizesOfTheQueuedDataSourcesAlone) {
    coordinator.setQueues(Json::Object{{second.name(), Json::Object{{"segmentsToLoad", Json::Array{idOf(segment)}}}}});
    second.setReply("/druid-internal/v1/segments/loadCapabilities", {200, R"({"numLoadingThreads": 1})"});
    first.change(SegmentAction::kDrop, segment);
    ASSERT_EQ(run("queues --json --watch 1"), 0);
    const Json entry = parseJson(output).asArray().at(0);
    EXPECT_EQ(entry.integer("size"), 1000);
    EXPECT_EQ(entry["workedOn"], Json(true));
    EXPECT_GE(entry.integer("ageMillis"), 1000);
    ASSERT_EQ(run("queues --json --by-server"), 0);
    EXPECT_EQ(parseJson(output).asArray().at(0).integer("sizeToLoad"), 1000);
    for (const ServerRequest& request : coordinator.requests()) {
        if (request.path == kApi + "metadata/segments") {
            EXPECT_EQ(request.parameters.at("datasources"), "shop");
        }
    }
}

}  // namespace

}  // namespace henge
