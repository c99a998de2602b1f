#include <QClipboard>
#include <QPlainTextEdit>
#include <fstream>
#include "tests/core/monitor/metrics/LogLines.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/latency/LatencyPage.h"
#include "ui/latency/LatencyTables.h"

namespace henge {

class LatencyWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void followsALogOpensItsSlowestQueryAndRemembersIt() {
        WindowDriver ui;
        ui.window().sources().showEmbedded();
        const Path log = ui.folder() / "broker.log";
        writeFile(log, numberedLine(10) + nativeLine(kLogStart, 30, Json().set("sqlQueryId", "s"), "") +
                           sqlLine(kLogStart, 50, "s", "SELECT 1"));
        auto& page = ui.find<LatencyPage>("latency");
        page.keepSourcesIn(ui.folder() / "sources.json");
        QVERIFY(ui.click("Latency"));
        QVERIFY(ui.click("Request logs…"));
        QVERIFY(ui.click("Add"));
        QVERIFY(ui.shows("Name a request log"));
        QVERIFY(ui.fill("Where", toQt(log.string())));
        QVERIFY(ui.click("Add"));
        WAIT_EQUAL(ui.column("latencySourceTable", "State"), QStringList("3 requests in 1 file"));
        QVERIFY(ui.click("Close"));
        WAIT_EQUAL(ui.column("latencyTable", "Queries"), QStringList({"2", "2"}));

        page.keepSourcesIn(ui.folder() / "sources.json");
        std::ofstream(log, std::ios::app) << numberedLine(20);
        WAIT_EQUAL(ui.column("slowQueryTable", "Took"), QStringList({"50 ms", "20 ms", "10 ms"}));
        WAIT_FOR(ui.table("slowQueryTable").isVisible());
        ui.clickCell("slowQueryTable", 0, 1);
        QVERIFY(ui.click("Copy SQL"));
        QCOMPARE(QGuiApplication::clipboard()->text(), "SELECT 1");
        ui.clickCell("slowQueryTable", 0, kOpenQueryColumn);
        QCOMPARE(ui.window().currentPage().objectName(), "query");
        const auto& editor = ui.find<QPlainTextEdit>("queryEditor");
        QCOMPARE(editor.toPlainText(), "SELECT 1");
        QVERIFY(ui.click("Latency"));
        ui.clickCell("slowQueryTable", 1, kOpenQueryColumn);
        QVERIFY(editor.toPlainText().contains("topN") && !editor.toPlainText().contains("queryId"));

        QVERIFY(ui.click("Latency"));
        QVERIFY(ui.click("Sources…"));
        WAIT_EQUAL(ui.numRows("latencySourceTable"), 1);
        ui.clickCell("latencySourceTable", 0, 0);
        QVERIFY(ui.click("Remove"));
        QVERIFY(ui.click("Close"));
        WAIT_FOR(ui.shows("No source of query times"));
    }
};

}  // namespace henge

QTEST_MAIN(henge::LatencyWindowTest)
#include "LatencyWindowTest.moc"
