#include <QPlainTextEdit>
#include "core/net/Gzip.h"
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Sources.h"

namespace henge {

class InspectionWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void init() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->window().sources().showEmbedded();
    }

    void cleanup() { ui_.reset(); }

    void browsesZooKeeper() {
        QVERIFY(ui_->click("ZooKeeper"));
        WAIT_FOR(ui_->shows("keeps no ZooKeeper"));
        FakeCluster cluster;
        cluster.coordinator.setReply("/status/properties", {.body = R"({"jute.maxbuffer": "0x4000"})"});
        const std::string batch = "/druid/segments/" + cluster.first.name() + "/<b>batch";
        cluster.zooKeeper.put(batch, gzipped(Json(Json::Array{segmentJson("sales", 1)}).dump()));
        for (int i = 0; i < 500; ++i) cluster.zooKeeper.put(fmt::format("/druid/indexer/tasks/w:1/{:026}", i), "");
        QVERIFY(ui_->window().sources().connectTo({cluster.zooKeeper.address()}).has_value());
        QVERIFY(ui_->click("ZooKeeper"));
        WAIT_FOR(ui_->column("znodeTree", "What it is").contains("Leader"));
        WAIT_FOR(ui_->shows("92% of jute.maxbuffer"));

        for (const QString& name :
             {QString("segments"), QString::fromStdString(cluster.first.name()), QString("<b>batch")}) {
            WAIT_FOR(rowOf(name) >= 0);
            ui_->clickCell("znodeTree", rowOf(name), 0);
        }
        WAIT_EQUAL(ui_->numRows("znodeSegmentTable"), 1);
        QVERIFY(ui_->shows("JSON in gzip"));
        QVERIFY(ui_->find<QPlainTextEdit>("znodePayload").toPlainText().contains("sales"));
        cluster.zooKeeper.remove(batch);
        WAIT_FOR(ui_->shows("no longer exists"));
        WAIT_EQUAL(rowOf("<b>batch"), -1);

        QVERIFY(ui_->click("Show it"));
        WAIT_FOR(rowOf("w:1") >= 0 && ui_->table("znodeTree").currentIndex().row() == rowOf("w:1"));
        ui_->press(Qt::Key_Right);
        WAIT_FOR(ui_->numRows("znodeTree") > 500);
        ui_->press(Qt::Key_Left);
        WAIT_FOR(ui_->numRows("znodeTree") < 500);
    }

    void budgetsMemoryWithoutGuessing() {
        FakeCluster cluster;
        cluster.first.setReply("/status", {.body = R"({"memory": {"maxMemory": 1024, "directMemory": 524}})"});
        cluster.first.change(SegmentAction::kLoad, segmentJson("sales", 1));
        QVERIFY(ui_->window().sources().connectTo({cluster.zooKeeper.address()}).has_value());
        QVERIFY(ui_->click("Caches"));
        WAIT_FOR(ui_->column("budgetTable", "Needs").contains("2.5 KiB"));
        const auto row = static_cast<int>(ui_->column("budgetTable", "Needs").indexOf("2.5 KiB"));
        QCOMPARE(ui_->column("budgetTable", "RAM"), QStringList({"–", "–"}));
        ui_->clickCell("budgetTable", row, 2);
        WAIT_EQUAL(ui_->column("holdingTable", "Datasource"), QStringList{"sales"});
        QVERIFY(ui_->fill("RAM of the tier", "2 KiB\r"));
        WAIT_EQUAL(ui_->column("budgetTable", "Fits in RAM").at(row), "50%");
        QCOMPARE(ui_->column("budgetTable", "Fits in RAM").at(1 - row), "–");
        QCOMPARE(std::ranges::count(cluster.first.requests(), "/status", &ServerRequest::path), 1);
    }

    void auditsTheEmbeddedCache() {
        ui_->window().sources().loadSample();
        WAIT_EQUAL(ui_->window().sources().snapshot()->segments.size(), size_t{6});
        QVERIFY(ui_->click("Caches"));
        QVERIFY(ui_->click("Audit"));
        QVERIFY(ui_->click("Check the cache"));
        WAIT_FOR(ui_->shows("6 descriptors: nothing is wrong"));

        const Sources& sources = ui_->window().sources();
        std::filesystem::remove(sources.embedded()->cacheFolder() / "info_dir" /
                                sources.snapshot()->segments[0].id.str());
        QVERIFY(ui_->click("Check the cache"));
        WAIT_EQUAL(ui_->column("auditTable", "Finding"), QStringList{"Orphan"});
        ui_->clickCell("auditTable", 0, 0);
        WAIT_FOR(ui_->shows("delete the folder"));

        QVERIFY(ui_->fill("Cache folders", QString::fromStdString(ui_->folder().string())));
        QVERIFY(ui_->click("Check the cache"));
        WAIT_FOR(ui_->shows("is not a segment cache"));
    }

private:
    int rowOf(const QString& name) {
        const QStringList names = ui_->column("znodeTree", "Node");
        const auto found =
            std::ranges::find_if(names, [&](const QString& each) { return each.endsWith("\u2002" + name); });
        return found == names.end() ? -1 : static_cast<int>(found - names.begin());
    }

    std::unique_ptr<WindowDriver> ui_;
};

}  // namespace henge

QTEST_MAIN(henge::InspectionWindowTest)
#include "InspectionWindowTest.moc"
