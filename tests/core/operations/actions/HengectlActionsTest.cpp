#include "tests/app/Hengectl.h"
#include "tests/support/ObedientCluster.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

class HengectlActions : public Hengectl {
protected:
    /// Gives the exit status, and keeps what was printed.
    int run(const std::string& arguments) {
        const CommandOutcome outcome = Hengectl::run(arguments);
        output = outcome.output;
        errors = outcome.errors;
        return outcome.code;
    }

    std::string output;
    std::string errors;
};

class HengectlActionsOnACluster : public HengectlActions, protected ObedientCluster {
protected:
    HengectlActionsOnACluster() { publish(segment, {&first}); }

    const Json segment = segmentJson("it's", 0);
    const std::string id = " \"" + idOf(segment) + "\"";
    const std::string zk = " --zk " + zooKeeper.address();
    const std::string loss = " --accept-loss 1@" + zooKeeper.address();
};

TEST_F(HengectlActionsOnACluster, ChangesNothingWithoutYes) {
    for (const std::string& command :
         {"drop" + id, "load --server " + second.name() + id, "mark-unused" + id, "drain " + first.name(),
          std::string("pause"), std::string(R"(set-rules --datasource "it's" '[{"type":"dropForever"}]')")}) {
        EXPECT_EQ(run(command + zk), 2) << command;
        EXPECT_THAT(errors, HasSubstr("add --yes"));
        EXPECT_THAT(output, HasSubstr(zooKeeper.address()));
        EXPECT_EQ(run(fmt::format("{}{}{} --yes --dry-run --json", command, zk, loss)), 0) << errors;
        EXPECT_TRUE(parseJson(output)["outcome"].isNull());
    }
    EXPECT_EQ(run("drop --yes" + id + zk), 2);
    EXPECT_THAT(errors, HasSubstr(loss));
    EXPECT_EQ(run("drop --yes --server ''" + id + zk + loss), 2);
    EXPECT_EQ(run("pause --yes --datasource shop" + zk), 2);
    EXPECT_THAT(writes(), testing::IsEmpty());
    EXPECT_EQ(run("log --json"), 0);
    EXPECT_EQ(output, "[]\n");
}

TEST_F(HengectlActionsOnACluster, FollowsTheLastingWayThatItPrintsAndUndoesIt) {
    ASSERT_EQ(run("drop --dry-run --json" + id + zk), 0);
    const std::string lastingWay = parseJson(output).text("lastingWay").substr(std::string_view("hengectl ").size());
    EXPECT_EQ(run(lastingWay + " --yes --comment 'bad import'" + zk + loss), 0) << errors;
    EXPECT_FALSE(isUsed(segment));
    EXPECT_THAT(output, HasSubstr("hengectl undo 1"));

    EXPECT_EQ(run("undo 1 --yes"), 2) << "not on the embedded node";
    EXPECT_EQ(run("undo 1 --yes" + zk), 0) << errors;
    EXPECT_TRUE(isUsed(segment));
    EXPECT_EQ(run("log --json" + zk), 0);
    const Json entry = parseJson(output).asArray().at(0);
    EXPECT_EQ(entry["comment"], "bad import");
    EXPECT_EQ(entry["undoneBy"], 2);
}

TEST_F(HengectlActionsOnACluster, ReadsTypedIntervalsListsAndFiles) {
    const std::string day = "mark-unused --dry-run --json --datasource \"it's\" --interval '1 January 2024'" + zk;
    ASSERT_EQ(run(day), 0) << errors;
    EXPECT_EQ(parseJson(output).list("segments").size(), 1);
    ASSERT_EQ(run(day + " --time-zone Asia/Tokyo"), 0);
    EXPECT_EQ(parseJson(output)["needed"], false);
    EXPECT_THAT(output, HasSubstr("straddle"));

    writeFile(folder.path() / "ids", "\xEF\xBB\xBF# bad ones\r\n" + idOf(segment) + "\r\n\r\n");
    EXPECT_EQ(run("mark-unused --dry-run - <ids" + zk), 0) << errors;

    writeFile(folder.path() / "old.json", "[]");
    writeFile(folder.path() / "new.json",
              "\xEF\xBB\xBF[ // two copies\r\n{\"type\":\"loadForever\",\"tieredReplicants\":{\"hot\":2}},\r\n]");
    const std::string save = "set-rules new.json --based-on old.json --yes --datasource \"it's\"" + zk;
    setRules("it's", R"([{"type":"broadcastForever"}])");
    EXPECT_EQ(run(save), 2);
    setRules("it's", "[]");
    EXPECT_EQ(run(save), 0) << errors;
    EXPECT_EQ(rulesOf("it's").asArray().at(0)["tieredReplicants"]["hot"], 2);
    for (const ServerRequest& request : coordinator.requests())
        EXPECT_TRUE(!request.path.ends_with("metadata/segments") || request.parameters.contains("datasources"));
}

TEST_F(HengectlActionsOnACluster, ExitsZeroOnlyWhenItIsSo) {
    EXPECT_EQ(run("drain --yes " + second.name() + zk), 0) << errors;
    EXPECT_THAT(output, HasSubstr("Safe to terminate"));
    EXPECT_EQ(run("drain --yes --json " + first.name() + zk), 1) << errors;
    EXPECT_EQ(parseJson(output).list("drain").at(0)["state"], "stuck");
    EXPECT_EQ(run("drain --yes --cancel " + first.name() + "," + second.name() + zk), 0);
    EXPECT_THAT(config().list("decommissioningNodes"), testing::IsEmpty());
    ignoresWrites = true;
    EXPECT_EQ(run("pause --yes" + zk), 1);
    EXPECT_EQ(run("resume --yes" + zk), 0);
}

TEST_F(HengectlActions, LoadsAndDropsOnTheEmbeddedNode) {
    writeTestSegment(citiesOn("2024-01-01"), folder.path() / "cities");
    const auto served = [&] { return run("segments --json") == 0 ? parseJson(output).asArray() : Json::Array(2); };
    EXPECT_EQ(run("load cities"), 2);
    EXPECT_EQ(served().size(), 0);
    EXPECT_EQ(run("load cities --yes"), 0) << errors;
    EXPECT_EQ(run("drop --yes " + served().at(0).text("id")), 0) << errors;
    EXPECT_EQ(served().size(), 0);
    EXPECT_EQ(run("undo 2 --yes"), 0) << errors;
    EXPECT_EQ(served().size(), 1);

    for (const char* command : {"load absent.zip --yes", "drop nonsense --yes", "undo 9", "pause", "mark-used"}) {
        EXPECT_EQ(run(command), 2) << command;
        EXPECT_EQ(std::ranges::count(errors, '\n'), 1) << errors;
    }
}

}  // namespace

}  // namespace henge
