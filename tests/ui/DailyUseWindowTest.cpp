#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/segments/SegmentRows.h"
#include "ui/servers/ServerMap.h"

namespace henge {

class DailyUseWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("TZ", "Asia/Kolkata"); }

    void theMapShowsAMoveAndIsWorkedByKeyboard() {
        FakeCluster cluster;
        cluster.first.change(SegmentAction::kLoad, segmentJson("shop", 0));
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Servers"));
        WAIT_FOR(ui.window().sources().snapshot()->isSettled());
        ui.find<QComboBox>("serverView").setCurrentText("Map");
        WAIT_FOR(ui.shows("No segment has moved"));

        cluster.second.change(SegmentAction::kLoad, segmentJson("shop", 0));
        WAIT_EQUAL(ui.window().sources().snapshot()->segments[0].servers.size(), 2);
        cluster.first.change(SegmentAction::kDrop, segmentJson("shop", 0));
        WAIT_FOR(ui.shows("1 move"));
        auto& map = static_cast<ServerMap&>(ui.find<QWidget>("serverMap"));
        QCOMPARE(map.flows().at(0).from.str(), cluster.first.name());
        QCOMPARE(map.flows().at(0).to.str(), cluster.second.name());

        const auto [left, right] = std::minmax({cluster.first.name(), cluster.second.name()});
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.tileOf(Name(left)).center());
        QVERIFY(ui.shows("Segment cache"));
        ui.press(Qt::Key_Right);
        QCOMPARE(map.selected().str(), right);
    }

    void listsUnusedSegmentsOnlyOnRequest() {
        FakeCluster cluster;
        cluster.coordinator.setUsed({segmentJson("shop", 1)});
        const std::string api = "/druid/coordinator/v1/metadata/datasources";
        cluster.coordinator.setReply(api, {200, R"(["gone", "hidden", "shop"])"});
        cluster.coordinator.setReply(api + "/hidden/unusedSegments", {403});
        for (const char* name : {"gone", "shop"})
            cluster.coordinator.setReply(
                api + "/" + name + "/unusedSegments",
                {200, Json(Json::Array{Json().set("dataSegment", segmentJson(name, 0))}).dump()});
        WindowDriver ui;
        QVERIFY(ui.window().sources().connectTo({cluster.zooKeeper.address()}));
        QVERIFY(ui.click("Segments"));
        WAIT_EQUAL(ui.numRows("segmentTable"), 1);
        QVERIFY(ui.click("Unused too"));
        WAIT_EQUAL(ui.column("segmentTable", "State"), QStringList({"Unused", "Unused", "Unavailable"}));
        QVERIFY(ui.shows("Those of hidden could not be read"));
        cluster.first.change(SegmentAction::kLoad, segmentJson("shop", 1));
        WAIT_EQUAL(ui.column("segmentTable", "State"), QStringList({"Unused", "Unused", "Served"}));
        QVERIFY(ui.click("Unused too"));
        WAIT_EQUAL(ui.numRows("segmentTable"), 1);
    }

    void switchesTheZoneAndSaysSo() {
        WindowDriver ui;
        const auto title = [&] {
            return ui.table("recentActivityTable").rows().headerData(0, Qt::Horizontal, Qt::DisplayRole);
        };
        QCOMPARE(title(), "Time (UTC)");
        QVERIFY(ui.click("Times in UTC"));
        QCOMPARE(title(), "Time (local)");
        QCOMPARE(clockCell(kHour).text, "06:30:00");
        QCOMPARE(shownMoment(0), "1970-01-01 05:30:00 UTC+05:30");
        QCOMPARE(spanText({0, kDay}), "1970-01-01 to 1970-01-02");
        QVERIFY(ui.click("Local time, UTC+05:30"));
        QCOMPARE(clockCell(kHour).text, "01:00:00");
    }

    void remembersAndResetsTheLayout() {
        const int size = SegmentRows::columnOf(SegmentField::kSize);
        WindowDriver ui;
        ui.window().keepLayoutInSettings();
        ui.table("segmentTable").sortByColumn(size, Qt::DescendingOrder);
        ui.find<QComboBox>("serverView").setCurrentText("Map");
        ui.window().close();

        MainWindow next({{.folder = ui.folder() / "next"}});
        next.keepLayoutInSettings();
        const QHeaderView& header = *next.findChild<DataTable*>("segmentTable")->horizontalHeader();
        QCOMPARE(header.sortIndicatorSection(), size);
        QCOMPARE(header.sortIndicatorOrder(), Qt::DescendingOrder);
        QCOMPARE(next.findChild<QComboBox*>("serverView")->currentText(), "Map");
        next.commands().resetLayout->trigger();
        QCOMPARE(header.sortIndicatorSection(), -1);
        QCOMPARE(next.findChild<QComboBox*>("serverView")->currentText(), "Table");
    }
};

}  // namespace henge

QTEST_MAIN(henge::DailyUseWindowTest)
#include "DailyUseWindowTest.moc"
