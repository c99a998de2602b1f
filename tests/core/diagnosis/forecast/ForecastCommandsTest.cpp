#include <gmock/gmock.h>
#include <sys/wait.h>

#include "core/base/JsonParser.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;

const std::string kApi = "/druid/coordinator/v1/";

class ForecastCommands : public testing::Test, protected FakeCluster {
protected:
    ForecastCommands() {
        first.change(SegmentAction::kLoad, segment);
        coordinator.setUsed({segment});
        coordinator.setReply(kApi + "rules",
                             {200, R"({"_default": [{"type":"loadForever","tieredReplicants":{"hot":1}}]})"});
    }

    /// Returns the exit status.
    int run(const std::string& arguments, std::string_view input = "") {
        writeFile(folder.path() / "input", input);
        const int status = std::system(fmt::format("cd '{}' && '{}' --zk {} {} <input >output 2>errors",
                                                   folder.path().string(), HENGECTL, zooKeeper.address(), arguments)
                                           .c_str());
        output = readFile(folder.path() / "output");
        errors = readFile(folder.path() / "errors");
        return WEXITSTATUS(status);
    }

    const Json segment = segmentJson("shop", 0);
    TemporaryFolder folder;
    std::string output;
    std::string errors;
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
        EXPECT_EQ(run(arguments, R"([{"type": "loadForever", "tieredReplicas": {}}])"), 2) << arguments;
        EXPECT_EQ(output, "");
        EXPECT_THAT(errors, HasSubstr(cause));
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
