#include <QComboBox>
#include <QPlainTextEdit>
#include "core/base/JsonParser.h"
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"
#include "ui/query/ResultView.h"

namespace henge {

class WorkbenchWindowTest final : public QObject {
    Q_OBJECT

    static QPlainTextEdit& editorOf(WindowDriver& ui) { return ui.find<QPlainTextEdit>("queryEditor"); }

    static QString underlined(WindowDriver& ui) {
        const auto marks = editorOf(ui).extraSelections();
        return marks.empty() ? QString() : marks.front().cursor.selectedText();
    }

private slots:
    void runsSqlPointsAtItsFaultExportsAndRemembers() {
        FakeCluster cluster;
        cluster.first.change(SegmentAction::kLoad, segmentJson("sh\"op", 0));
        cluster.broker.setReply("/druid/v2/sql/",
                                {200, R"([["city","rows"],["VARCHAR","BIGINT"],["Oslo",3],["Rome",2]])"});
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Query"));
        QVERIFY(ui.click("SQL"));
        WAIT_FOR(editorOf(ui).toPlainText().contains("FROM \"sh\"\"op\""));
        const QString starter = editorOf(ui).toPlainText();
        QVERIFY(ui.click("Run"));
        WAIT_EQUAL(ui.column("resultTable", "city"), QStringList({"Oslo", "Rome"}));
        ui.window().findChild<ResultView*>()->exportTo(toQt((ui.folder() / "out.csv").string()), true);
        WAIT_FOR(ui.shows("Exported to"));
        QCOMPARE(readFile(ui.folder() / "out.csv"), "city,rows\r\nOslo,3\r\nRome,2\r\n");

        cluster.broker.setReply("/druid/v2/sql/",
                                {400, R"json({"errorMessage": "No such column (line [2], column [3])"})json"});
        editorOf(ui).setPlainText("SELECT\n  nope");
        QVERIFY(ui.click("Run"));
        WAIT_EQUAL(underlined(ui), "nope");
        QCOMPARE(editorOf(ui).textCursor().position(), 9);

        WAIT_FOR(!isAnyJobRunning());
        QVERIFY(ui.click("History…"));
        WAIT_EQUAL(ui.numRows("queryHistoryTable"), 2);
        ui.clickCell("queryHistoryTable", 1, 0);
        QVERIFY(ui.click("Open"));
        QCOMPARE(editorOf(ui).toPlainText(), starter);
        QCOMPARE(underlined(ui), "");
    }

    void cancelsSqlOnTheBroker() {
        FakeCluster cluster;
        cluster.broker.setReply("/druid/v2/sql/", {0});
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Query"));
        editorOf(ui).setPlainText("SELECT 1");
        QVERIFY(ui.click("Run"));
        const auto sent = [&](const char* method) {
            const std::vector<ServerRequest> requests = cluster.broker.requests();
            const auto found = std::ranges::find(requests, method, &ServerRequest::method);
            return found == requests.end() ? ServerRequest() : *found;
        };
        WAIT_FOR(!sent("POST").body.empty());
        QVERIFY(ui.click("Cancel"));
        WAIT_EQUAL(sent("DELETE").path, "/druid/v2/sql/" + parseJson(sent("POST").body)["context"].text("sqlQueryId"));
    }

    void comparesReplicas() {
        FakeCluster cluster;
        for (FakeDruid* server : {&cluster.first, &cluster.second})
            server->change(SegmentAction::kLoad, segmentJson("shop", 0));
        cluster.first.setReply("/druid/v2/", {200, R"([{"timestamp": "2024-01-01", "result": {"rows": 1}}])"});
        cluster.second.setReply("/druid/v2/", {200, R"([{"timestamp": "2024-01-01", "result": {"rows": 2}}])"});
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Query"));
        WAIT_FOR(ui.window().sources().snapshot()->isSettled() && editorOf(ui).toPlainText().contains("shop"));
        ui.find<QComboBox>("queryTarget").setCurrentText("Every replica");
        QVERIFY(ui.click("Run"));
        WAIT_EQUAL(ui.column("replicaSegmentTable", "Copies"), QStringList("Differs"));
        QVERIFY(ui.shows("row 1 has \"rows\""));
        QCOMPARE(ui.column("replicaServerTable", "Odd"), QStringList({"1", "1"}));
    }

    void underlinesAsOneTypesAndTimesTheEmbeddedNode() {
        WindowDriver ui;
        ui.window().sources().loadSample();
        WAIT_FOR(!ui.window().sources().snapshot()->dataSources.empty() && !ui.window().sources().isWritingSample());
        ui.window().sources().node()->waitUntilIdle();
        QVERIFY(ui.click("Query"));
        WAIT_FOR(editorOf(ui).toPlainText().contains("timeseries"));
        QVERIFY(ui.click("Run"));
        QVERIFY(ui.click("Timing"));
        const QStringList lines = ui.column("stageTable", "Stage or segment");
        QCOMPARE(lines.mid(0, 4), QStringList({"Parse", "Find the segments", "Scan the segments", "Merge and write"}));
        QCOMPARE(lines.size(), 4 + ui.window().sources().snapshot()->dataSources.back().segments.numSegments);

        editorOf(ui).setPlainText("{\"a\": oops}");
        WAIT_EQUAL(underlined(ui), "oops");
        editorOf(ui).setPlainText("SELECT 1");
        QVERIFY(ui.click("Run"));
        WAIT_FOR(ui.shows("only a cluster's Broker"));
    }
};

}  // namespace henge

QTEST_MAIN(henge::WorkbenchWindowTest)
#include "WorkbenchWindowTest.moc"
