#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

#include "core/operations/profiles/ProfileStore.h"
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"
#include "ui/segments/SegmentRows.h"

namespace henge {

/// The ZooKeeper is real; the Druid processes that announce themselves there are stand-ins.
class ClusterWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void testsAUrlAndSavesItAsAProfile() {
        WindowDriver ui;
        qputenv("XDG_CONFIG_HOME", ui.folder().c_str());
        ui.window().sources().showEmbedded();
        QVERIFY(ui.click("Connect to a cluster…"));
        QVERIFY(ui.fill("Or a URL", QString("http://127.0.0.1:%1").arg(freePort())));
        QVERIFY(ui.click("Test connection"));
        WAIT_FOR(ui.shows("Nothing of the cluster can be shown"));
        QVERIFY(ui.fill("Save as a profile", "Staging"));
        QVERIFY(ui.click("Connect"));
        WAIT_EQUAL(ui.window().sources().title(), "Staging");
        QCOMPARE(ProfileStore().find("Staging").profileColor, "blue");
        QVERIFY(!ui.find<QPushButton>("membershipButton").isVisible());
    }

    void saysWhatIsWrongWithAnAddress() {
        WindowDriver ui;
        ui.window().sources().showEmbedded();
        QVERIFY(ui.click("Connect to a cluster…"));
        QVERIFY(ui.fill("ZooKeeper address", "host:port"));
        QVERIFY(ui.click("Connect"));
        QVERIFY(ui.shows("is not a ZooKeeper address"));

        const QString address = QString("127.0.0.1:%1").arg(freePort());
        QVERIFY(ui.fill("ZooKeeper address", address));
        QVERIFY(ui.click("Connect"));
        WAIT_FOR(ui.shows("has nothing listening"));
        QCOMPARE(QSettings().value("zooKeeper"), address);
        QVERIFY(ui.click("Show the embedded node"));
        WAIT_FOR(ui.shows("Welcome to Henge"));
    }

    void followsSegmentsAndKeepsThemWhenZooKeeperGoes() {
        FakeCluster cluster;
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Segments"));
        WAIT_FOR(ui.shows("This cluster has no segments"));

        cluster.first.change(SegmentAction::kLoad, segmentJson("shop", 2));
        WAIT_EQUAL(ui.column("segmentTable", "Servers"), QStringList(toQt(cluster.first.name())));
        QVERIFY(ui.shows("Read-only"));
        ui.clickCell("segmentTable", 0, SegmentRows::columnOf(SegmentField::kDataSource));
        QVERIFY(ui.shows(toQt(idOf(segmentJson("shop", 2)))));

        cluster.second.change(SegmentAction::kLoad, segmentJson("shop", 1));
        WAIT_EQUAL(ui.numRows("segmentTable"), 2);
        QCOMPARE(ui.table("segmentTable").selectedSourceRows(), std::vector{1});
        ui.clickCell("segmentTable", 0, SegmentRows::columnOf(SegmentField::kServers));
        QVERIFY(ui.shows(toQt(cluster.second.url())));
        QVERIFY(ui.click("Show its segments"));
        QCOMPARE(ui.column("segmentTable", "Servers"), QStringList(toQt(cluster.second.name())));

        cluster.zooKeeper.stop();
        WAIT_FOR(ui.shows("Some of this is "));
        QCOMPARE(ui.numRows("segmentTable"), 1);
        cluster.zooKeeper.start();
        WAIT_FOR(!ui.shows("Some of this is "));
        QVERIFY(!std::filesystem::exists(ui.folder() / "node"));
    }

    void cancelsAQueryThatHangs() {
        FakeCluster cluster;
        cluster.broker.setReply("/druid/v2/", {0});
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Query"));
        auto& editor = ui.find<QPlainTextEdit>("queryEditor");
        WAIT_FOR(editor.isVisible());
        editor.setPlainText(R"({"queryType": "timeBoundary", "dataSource": "shop"})");
        QVERIFY(ui.click("Run"));
        WAIT_FOR(!cluster.broker.requests().empty());
        QVERIFY(ui.shows("Running…"));
        ui.press(Qt::Key_Escape);
        WAIT_FOR(ui.shows("The query was stopped"));
        QVERIFY(ui.click("Latency"));
        WAIT_EQUAL(ui.column("queryLogTable", "Outcome"), QStringList("Cancelled"));
    }
};

}  // namespace henge

QTEST_MAIN(henge::ClusterWindowTest)
#include "ClusterWindowTest.moc"
