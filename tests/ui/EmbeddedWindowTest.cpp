#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSettings>

#include "tests/ui/WindowDriver.h"
#include "ui/base/Page.h"
#include "ui/base/Wording.h"
#include "ui/charts/Chart.h"
#include "ui/segments/CoverageView.h"
#include "ui/segments/SegmentsPage.h"

namespace henge {

class EmbeddedWindowTest final : public QObject {
    Q_OBJECT

    /// The sample data as files, for the tests that load them.
    TemporaryFolder files_;
    int numSegments_ = 0;
    std::unique_ptr<WindowDriver> ui_;

    void loadSegments() {
        QVERIFY(ui_->dragIn(files_.path()));
        WAIT_EQUAL(ui_->numRows("segmentTable"), numSegments_);
    }

    QPlainTextEdit& editor() { return ui_->find<QPlainTextEdit>("queryEditor"); }

    void openStarter(const QString& type) {
        QVERIFY(ui_->click("Query"));
        QVERIFY(ui_->click(type));
        WAIT_FOR(editor().toPlainText().contains('"' + type + '"'));
    }

private slots:
    void initTestCase() {
        QVERIFY(writeSampleData(files_.path(), WindowDriver::kSample, {},
                                [&](const SegmentDescriptor&, int, int) { ++numSegments_; }));
        QVERIFY(numSegments_ > 3);
    }

    void init() {
        ui_ = std::make_unique<WindowDriver>();
        for (DataTable* table : ui_->window().findChildren<DataTable*>())
            new QAbstractItemModelTester(&table->rows(), table);
        ui_->window().sources().showEmbedded();
    }

    void cleanup() { ui_.reset(); }

    void emptyPagesSayWhatToDo() {
        WAIT_FOR(ui_->shows("Welcome to Henge"));
        for (const auto& [page, text] : {std::pair{"Segments", "No segments yet"},
                                         {"Queues", "Nothing has been queued"},
                                         {"Latency", "No test queries yet"},
                                         {"Query", "Nothing to query yet"}}) {
            QVERIFY(ui_->click(page));
            QVERIFY2(ui_->shows(text), page);
        }
    }

    void loadsTheSampleQueriesItAndTimesTheQuery() {
        QVERIFY(ui_->click("Load sample data"));
        WAIT_EQUAL(ui_->numRows("recentActivityTable"), numSegments_);
        WAIT_FOR(ui_->shows("All is well"));
        QCOMPARE(ui_->column("dataSourceTable", "Name"), QStringList({"orders", "web_requests"}));

        ui_->press(Qt::Key_7, Qt::ControlModifier);
        WAIT_FOR(editor().toPlainText().contains("web_requests"));
        ui_->press(Qt::Key_Return, Qt::ControlModifier);
        WAIT_EQUAL(ui_->numRows("resultTable"), 3 * 24);
        QVERIFY(ui_->shows("72 rows in "));
        WAIT_FOR(!isAnyJobRunning());
        QCOMPARE(ui_->window().currentPage().findChild<Chart*>()->data().series.at(0).points.size(), 72);
        QVERIFY(ui_->click("Raw"));
        QVERIFY(ui_->find<QPlainTextEdit>("rawAnswer").toPlainText().contains("2024-03-01T00:00:00.000Z"));

        const QString text = editor().toPlainText();
        editor().clear();
        QVERIFY(ui_->click("Latency"));
        QCOMPARE(ui_->column("queryLogTable", "Type"), QStringList("timeseries"));
        ui_->clickCell("queryLogTable", 0, 0);
        QVERIFY(ui_->click("Open in Query"));
        QVERIFY(editor().isVisible());
        QCOMPARE(editor().toPlainText(), text);
    }

    void everyStarterRuns() {
        loadSegments();
        for (const QString type : {"topN", "groupBy", "scan", "timeseries"}) {
            openStarter(type);
            QVERIFY(ui_->click("Run"));
            WAIT_FOR(!isAnyJobRunning());
            QVERIFY2(ui_->numRows("resultTable") > 1, qPrintable(type));
        }
    }

    void repeatsAQueryOnOtherPagesUntilStopped() {
        loadSegments();
        openStarter("topN");
        QVERIFY(ui_->click("Repeat every second"));
        QVERIFY(ui_->click("Latency"));
        WAIT_FOR(ui_->numRows("queryLogTable") >= 2);

        QVERIFY(ui_->click("Pause"));
        const int numShown = ui_->numRows("queryLogTable");
        const QueryLog& log = ui_->window().sources().connection()->queryLog();
        WAIT_FOR(std::cmp_greater(log.latestSerial(), numShown));
        ui_->window().poll();
        QCOMPARE(ui_->numRows("queryLogTable"), numShown);
        QVERIFY(ui_->click("Stop"));
        WAIT_FOR(!ui_->shows("Repeating"));
    }

    void namesTheFaultOfAMalformedQuery() {
        loadSegments();
        openStarter("scan");
        editor().setPlainText("{\n  \"queryType\" <b>\n}");
        QVERIFY(ui_->click("Run"));
        WAIT_FOR(ui_->shows("line 2"));
        openStarter("scan");
        QVERIFY(ui_->click("Run"));
        WAIT_EQUAL(ui_->numRows("resultTable"), 100);
        QVERIFY(!ui_->shows("line 2"));
    }

    void dropsOnlyAfterAConfirmation() {
        loadSegments();
        QVERIFY(ui_->fill("Filter", "ORDERS"));
        const int numOrders = ui_->numRows("segmentTable");
        QVERIFY(ui_->shows(QString("%1 of %2 segments").arg(numOrders).arg(numSegments_)));
        ui_->clickCell("segmentTable", 0, 0);
        QVERIFY(ui_->shows("orders_2024-03-01T00:00:00.000Z_"));
        ui_->clickCell("segmentTable", 1, 0, Qt::ShiftModifier);

        ui_->press(Qt::Key_Delete);
        WAIT_FOR(ui_->shows("Drop 2 segments from the embedded node?"));
        QVERIFY(ui_->click("Cancel"));
        ui_->window().sources().embedded()->waitUntilIdle();
        QCOMPARE(std::ssize(ui_->window().sources().snapshot()->segments), numSegments_);

        QVERIFY(ui_->click("Drop…"));
        QVERIFY(ui_->click("Drop 2 segments"));
        WAIT_EQUAL(ui_->numRows("segmentTable"), numOrders - 2);
        QCOMPARE(ui_->table("segmentTable").numSelected(), 0);
        QVERIFY(ui_->shows("Unused or gone"));
    }

    void explainsASegmentAndARange() {
        loadSegments();
        ui_->clickCell("segmentTable", 0, 0);
        QVERIFY(ui_->click("Explain this"));
        WAIT_FOR(ui_->shows("It is where it should be"));
        QVERIFY(ui_->fill("Segment or datasource", "ordres"));
        QVERIFY(ui_->shows("Did you mean orders?"));
        QVERIFY(ui_->fill("Segment or datasource", "orders"));
        QVERIFY(ui_->fill("When", "2024-02-28 to 2024-03-02"));
        QVERIFY(ui_->click("Explain it"));
        WAIT_FOR(ui_->shows("Nothing covers 2024-02-28 to 2024-03-01"));
        QVERIFY(ui_->shows("2 segments in place"));
        QVERIFY(ui_->click("Back"));
        WAIT_FOR(ui_->shows("It is where it should be"));
    }

    void loadsFromTheFileDialog() {
        QString zip;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(files_.path())) {
            if (entry.path().extension() == ".zip") zip = toQt(entry.path().string());
        }
        QVERIFY(ui_->click("Load files…"));
        auto* name = ui_->window().findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
        name->setText(zip);
        QTest::keyClick(name, Qt::Key_Return);
        QVERIFY(ui_->click("Segments"));
        WAIT_EQUAL(ui_->numRows("segmentTable"), 1);
    }

    void tellsWhyAFileIsNoSegment() {
        const Path file = ui_->folder() / "<i>notes.zip";
        writeFile(file, "These are no rows.");
        QVERIFY(ui_->dragIn(file));
        WAIT_FOR(ui_->shows("1 load failed."));
        const QString reason = toQt(ui_->window().sources().snapshot()->queue->at(0).failure);
        QVERIFY(reason.contains("<i>notes.zip"));
        QVERIFY(ui_->shows(reason));
        QVERIFY(ui_->click("Show the queue"));
        QCOMPARE(ui_->column("queueTable", "State"), QStringList("Failed"));
        QVERIFY(ui_->shows(reason));
        QVERIFY(ui_->click("Clear failed"));
        WAIT_EQUAL(ui_->numRows("queueTable"), 0);
    }

    void retriesOnceAFullCacheHasMoreRoom() {
        const auto setLimit = [&](const QString& text) {
            return ui_->fill("Size", text) && ui_->click("Set the limit");
        };
        QVERIFY(ui_->click("Caches"));
        QVERIFY(ui_->click("Change the limit…"));
        QVERIFY(setLimit("lots"));
        QVERIFY(ui_->shows("Give a size"));
        QVERIFY(setLimit("1 KiB"));
        WAIT_FOR(ui_->shows("of 1.0 KiB"));
        QVERIFY(ui_->dragIn(files_.path()));
        WAIT_FOR(ui_->shows(QString("%1 loads failed.").arg(numSegments_)));

        QVERIFY(ui_->click("Caches"));
        QVERIFY(ui_->click("Change the limit…"));
        QVERIFY(setLimit("1.5g"));
        WAIT_FOR(ui_->shows("of 1.5 GiB"));
        QVERIFY(ui_->click("Queues"));
        QVERIFY(ui_->click("Retry failed"));
        QVERIFY(ui_->click("Segments"));
        WAIT_EQUAL(ui_->numRows("segmentTable"), numSegments_);
    }

    void offersARetryWhileAnotherHengeHasTheCache() {
        const TemporaryFolder shared;
        auto other = orThrow(EmbeddedConnection::open({.folder = shared.path()}));
        WindowDriver second(shared.path());
        second.window().sources().showEmbedded();
        WAIT_FOR(second.shows("The embedded node could not be opened"));
        other.reset();
        QVERIFY(second.click("Try again"));
        WAIT_FOR(second.shows("Welcome to Henge"));
    }

    void switchesTheThemeAndRemembersIt() {
        QVERIFY(ui_->click("Dark theme"));
        WAIT_FOR(ui_->window().grab().toImage().pixelColor(ui_->window().width() - 4, 4).lightness() < 60);
        QCOMPARE(QSettings().value("theme"), "dark");
    }

    void segmentsGroupShowOnATimelineAndExport() {
        loadSegments();
        auto& view = ui_->find<QComboBox>("segmentView");
        view.setCurrentText("By datasource");
        WAIT_EQUAL(ui_->column("segmentGroupTable", "Group"), QStringList({"orders", "web_requests"}));
        ui_->clickCell("segmentGroupTable", 0, 0);
        QTest::keyClick(&ui_->table("segmentGroupTable"), Qt::Key_Return);
        WAIT_EQUAL(ui_->column("segmentTable", "Datasource"), QStringList(numSegments_ / 2, "orders"));

        const Path file = ui_->folder() / "segments.csv";
        static_cast<SegmentsPage&>(ui_->find<QWidget>("segments")).exportTo(file.c_str());
        WAIT_FOR(ui_->shows("Exported"));
        QCOMPARE(std::ranges::count(readFile(file), '\n'), numSegments_ / 2 + 1);

        QVERIFY(ui_->click("Only orders"));
        view.setCurrentText("Timeline");
        auto& timeline = static_cast<CoverageView&>(ui_->find<QWidget>("coverage"));
        WAIT_EQUAL(std::ssize(timeline.coverage().lanes), 2);
        for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Plus, Qt::Key_Down, Qt::Key_Return})
            QTest::keyClick(&timeline, key);
        WAIT_EQUAL(ui_->column("segmentTable", "Datasource"), QStringList{"web_requests"});
    }

    void thePaletteGoesToPagesDataSourcesAndPastedIds() {
        loadSegments();
        const auto goTo = [&](const QString& text) {
            QVERIFY(ui_->click("Go to… (Ctrl+K)"));
            QVERIFY(ui_->fill("Go to", text));
            QTest::keyClick(&ui_->find<QWidget>("paletteField"), Qt::Key_Return);
            WAIT_FOR(!ui_->window().findChild<QWidget*>("commandPalette"));
        };
        goTo("que");
        QCOMPARE(ui_->window().currentPage().objectName(), "queues");
        goTo("ORDERS");
        WAIT_EQUAL(ui_->numRows("segmentTable"), numSegments_ / 2);
        goTo(QString(" \"%1\",").arg(ui_->window().sources().snapshot()->segments[0].id.str().c_str()));
        QCOMPARE(ui_->window().currentPage().objectName(), "explain");
    }
};

}  // namespace henge

QTEST_MAIN(henge::EmbeddedWindowTest)
#include "EmbeddedWindowTest.moc"
