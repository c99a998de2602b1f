#include <QSlider>
#include "core/operations/history/Replay.h"
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"

namespace henge {

class EventsWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void scrubsBackAndOpensTheRecording() {
        FakeCluster cluster;
        WindowDriver ui;
        Sources& sources = ui.window().sources();
        QVERIFY(sources.connectTo({cluster.zooKeeper.address()}));
        WAIT_FOR(sources.snapshot()->isSettled());
        QVERIFY(ui.click("Events"));
        cluster.first.change(SegmentAction::kLoad, segmentJson("shop", 1));
        WAIT_EQUAL(ui.column("eventTable", "Event").value(0), "Loaded");
        cluster.first.change(SegmentAction::kLoad, segmentJson("web", 2));
        WAIT_EQUAL(ui.column("eventTable", "Event").count("Loaded"), 2);
        QVERIFY(ui.fill("Filter the events", "SHOP"));
        WAIT_EQUAL(ui.numRows("eventTable"), 1);

        ui.clickCell("eventTable", 0, 0);
        QVERIFY(ui.click("Show this moment"));
        WAIT_FOR(ui.shows("This is the past"));
        QVERIFY(ui.click("Segments"));
        WAIT_EQUAL(ui.numRows("segmentTable"), 1);
        QVERIFY(!sources.acceptsChanges());
        for (const QString& page : MainWindow::pageNames()) {
            ui.window().showPage(page);
            QVERIFY(ui.shows("This is the past"));
        }
        QVERIFY(ui.click("Query"));
        QVERIFY(ui.shows("The past cannot be queried"));
        QVERIFY(ui.click("Back to now"));
        QVERIFY(ui.click("Segments"));
        WAIT_EQUAL(ui.numRows("segmentTable"), 2);

        const Path saved = ui.folder() / "saved.henge";
        QVERIFY(saveRecording(orThrow(sources.historyFile()()), saved));
        sources.disconnectCluster();
        sources.openRecording(saved);
        WAIT_FOR(ui.shows("This is a recording"));
        WAIT_EQUAL(ui.numRows("segmentTable"), 2);
        for (const QString& page : MainWindow::pageNames()) ui.window().showPage(page);
        WAIT_EQUAL(ui.numRows("eventTable"), 1);
        const Millis end = sources.clock();
        QTest::keyClick(&ui.find<QSlider>("scrubber"), Qt::Key_Home);
        WAIT_FOR(sources.clock() < end);
    }
};

}  // namespace henge

QTEST_MAIN(henge::EventsWindowTest)
#include "EventsWindowTest.moc"
