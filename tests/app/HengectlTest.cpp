#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include "core/base/Platform.h"
#include "core/demo/SampleData.h"
#include "core/operations/EmbeddedConnection.h"
#include "tests/app/Hengectl.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HengectlOnACluster : public Hengectl, protected FakeCluster {
protected:
    HengectlOnACluster() {
        first.change(SegmentAction::kLoad, served);
        coordinator.setUsed({Json(served).set("replicationFactor", 1), unserved});
    }

    const Json served = segmentJson("shop", 0);
    const Json unserved = segmentJson("web \x1b[2J", 1);
    const std::string zk = " --zk " + zooKeeper.address() + " ";
};

TEST_F(Hengectl, ExplainsItself) {
    EXPECT_EQ(run("--version").output, fmt::format("hengectl {}\n", productVersion()));
    EXPECT_EQ(run("--help").code, 0);
    EXPECT_THAT(run("query --help").output, HasSubstr("--segment"));
}

TEST_F(Hengectl, RefusesBadInputInOneLine) {
    expectRefusal("", "Name a command");
    expectRefusal("segmnts", "segmnts");
    expectRefusal("status --zk ''", "--zk");
    expectRefusal("status --base-path /x", "--zk");
    expectRefusal("status --zk a:b", "not a ZooKeeper address");
    expectRefusal(fmt::format("status --zk 127.0.0.1:{}", freePort()), "has nothing listening");
    expectRefusal("query absent.json", "absent.json");
    expectRefusal("query -", "line 1, column 2", "{x}");
    expectRefusal("query --zk 127.0.0.1:1 --segment a -", "not both");
    expectRefusal("query --segment a b -", "not expected");
}

/// Two days of sample data in "deep".
class HengectlOnFiles : public Hengectl {
protected:
    HengectlOnFiles() {
        const SampleOptions options{.until = parseTime("2024-01-03"), .numDays = 2, .numRowsPerDay = 500};
        orThrow(writeSampleData(folder.path() / "deep", options, {}, [&](const SegmentDescriptor& segment, int, int) {
            if (segment.id().dataSource.str() == "orders") orders.push_back(segment);
        }));
    }

    std::string segmentOption(size_t index) const {
        return " --segment " + orders.at(index).json()["loadSpec"].text("path");
    }

    int64_t countRows(const std::string& options) {
        const CommandOutcome outcome = run("query --json" + options + " -", query);
        EXPECT_EQ(outcome.code, 0) << outcome.errors;
        return outcome.json().asArray().at(0)["result"].integer("rows");
    }

    const std::string query = R"({"queryType":"timeseries","dataSource":"orders","intervals":["2024/2025"],
                                  "granularity":"all","aggregations":[{"type":"count","name":"rows"}]})";
    std::vector<SegmentDescriptor> orders;
};

TEST_F(HengectlOnFiles, QueriesSegmentsWithNoServer) {
    const int64_t numRows = countRows(segmentOption(0));
    EXPECT_GT(numRows, 0);
    EXPECT_EQ(countRows(segmentOption(0) + segmentOption(1)), numRows + countRows(segmentOption(1)));
    EXPECT_THAT(run("query -" + segmentOption(0), query).output, testing::EndsWith(fmt::format("  {}\n", numRows)));
    expectRefusal("query --segment input -", "input", query);
    expectRefusal("query -" + segmentOption(0), "nonsense", R"({"queryType":"nonsense","dataSource":"orders"})");
}

TEST_F(HengectlOnFiles, ShowsTheEmbeddedCacheWhileAWindowHoldsIt) {
    EXPECT_EQ(run("segments --json").output, "[]\n");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "henge"));

    const auto node = orThrow(EmbeddedConnection::open({.folder = folder.path() / "henge"}));
    node->load({orders.at(0)});
    node->waitUntilIdle();
    const Json row = run("segments --json").json().asArray().at(0);
    EXPECT_EQ(row.text("id"), orders[0].id().str());
    EXPECT_THAT(row.list("servers"), ElementsAre(Json("embedded")));
    EXPECT_EQ(run("status").code, 0);
    EXPECT_EQ(countRows(""), countRows(segmentOption(0)));
}

TEST_F(HengectlOnACluster, ListsSegments) {
    const CommandOutcome outcome = run(zk + "segments --json");
    EXPECT_EQ(outcome.code, 0);
    const Json::Array rows = outcome.json().asArray();
    ASSERT_EQ(rows.size(), 2);
    EXPECT_EQ(rows[0].text("id"), idOf(served));
    EXPECT_THAT(rows[0].list("servers"), ElementsAre(Json(first.name())));
    EXPECT_EQ(rows[1]["servers"], Json(Json::Array()));
    EXPECT_EQ(run("--json segments --datasource shop" + zk).json(), Json(Json::Array{rows[0]}));
    EXPECT_EQ(coordinator.requests().back().parameters.at("datasources"), "shop");
    EXPECT_THAT(run("segments" + zk).output, HasSubstr("web \\x1b[2J"));
    expectRefusal("segments --base-path /other" + zk, "no Druid under /other");
    expectRefusal("segments" + zk + ">/dev/full", "Cannot write");
}

TEST_F(HengectlOnACluster, StatusTellsProblemsFromIgnorance) {
    const CommandOutcome troubled = run("status" + zk);
    EXPECT_EQ(troubled.code, 1);
    EXPECT_THAT(troubled.output, HasSubstr("is missing from queries"));
    const CommandOutcome well = run("status --datasource shop" + zk);
    EXPECT_EQ(well.code, 0);
    EXPECT_THAT(well.output, HasSubstr("All is well"));

    second.stop();
    const CommandOutcome blind = run("status --json" + zk);
    EXPECT_EQ(blind.code, 2);
    EXPECT_TRUE(blind.json().list("problems").empty());
    EXPECT_THAT(blind.json().list("unknown").at(0).asString(), HasSubstr(second.name()));
    const CommandOutcome partial = run("segments --json" + zk);
    EXPECT_EQ(partial.code, 2);
    EXPECT_EQ(partial.json().asArray().size(), 2);
    EXPECT_THAT(partial.errors, HasSubstr("serves is unknown"));
}

TEST_F(HengectlOnACluster, ListsServersAndQueues) {
    const Json::Array servers = run("servers --json" + zk).json().asArray();
    ASSERT_EQ(servers.size(), 4);
    EXPECT_EQ(servers[0].integer("size") + servers[1].integer("size"), 1000);
    EXPECT_EQ(servers[3]["leader"], Json(true));
    EXPECT_THAT(run("servers" + zk).output, HasSubstr("10%"));
    EXPECT_TRUE(coordinator.requests().empty());

    EXPECT_EQ(run("queues" + zk).output, "Nothing is queued.\n");
    coordinator.setQueues(
        Json::Object{{"h:1", Json::Object{{"segmentsToDrop", Json::Array{idOf(served), idOf(unserved)}}}}});
    const Json::Array entries = run("queues --datasource shop --json" + zk).json().asArray();
    ASSERT_EQ(entries.size(), 1);
    EXPECT_THAT(entries[0].dump(),
                testing::StartsWith(R"({"server":"h:1","action":"drop","id":")" + idOf(served) + '"'));
}

TEST_F(HengectlOnACluster, ASignalCancelsTheQueryOnTheServer) {
    broker.setReply("/druid/v2/", {0});
    auto outcome =
        std::async([&] { return run("query input" + zk + "& echo $! >pid; wait $!", R"({"queryType":"scan"})"); });
    const Path pidFile = folder.path() / "pid";
    ASSERT_TRUE(eventually([&] {
        return broker.requests().size() == 1 && std::filesystem::exists(pidFile) && readFile(pidFile).ends_with('\n');
    }));
    kill(std::stoi(readFile(pidFile)), SIGTERM);
    EXPECT_EQ(outcome.get().code, 2);
    EXPECT_TRUE(eventually([&] { return broker.requests().back().method == "DELETE"; }));
}

TEST_F(HengectlOnACluster, QueriesAndAlignsByDisplayWidth) {
    const char* query = R"({"queryType":"topN","dimension":"city","aggregations":[{"name":"n"}]})";
    const std::string answer = R"([{"result":[{"city":"東京都","n":100},{"city":"Köln","n":7}]}])";
    broker.setReply("/druid/v2/", {200, answer});
    EXPECT_EQ(run("query -" + zk, query).output, "city      n\n東京都  100\nKöln      7\n");
    EXPECT_EQ(run("query input --json" + zk, query).output, answer + "\n");

    first.setReply("/druid/v2/", {400, R"({"errorMessage":"No metric"})"});
    expectRefusal("query - --server " + first.name() + zk, "says: No metric.", query);
    expectRefusal("query - --server h:1" + zk, "No Broker or Historical is named", query);
}

}  // namespace

}  // namespace henge
