#include <QMenu>
#include <QPlainTextEdit>
#include <atomic>
#include "core/net/HttpServer.h"
#include "core/operations/EmbeddedSettings.h"
#include "tests/support/Segments.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/SubjectMenu.h"

namespace henge {

class CachesWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void init() {
        // Not in the system's temporary folder, which may be in RAM.
        folder_.emplace(std::filesystem::current_path());
        ui_ = std::make_unique<WindowDriver>(folder_->path());
    }

    void cleanup() { ui_.reset(); }

    void evictsWarmsAndTimesASegment() {
        loadSample();
        QVERIFY(ui_->click("Caches"));
        WAIT_FOR(ui_->column("columnResidencyTable", "Column").contains("__time"));
        QVERIFY(ui_->click("Evict"));
        WAIT_FOR(ui_->shows("Evicted 1 segment"));
        if (ui_->shows("The kernel keeps")) QSKIP("This file system keeps its files in RAM");
        WAIT_EQUAL(ui_->column("residencyTable", "In RAM").first(), "0%");
        WAIT_EQUAL(ui_->column("columnResidencyTable", "In RAM").first(), "0%");
        QCOMPARE(ui_->column("residencyTable", "In RAM").last(), "100%");
        QVERIFY(ui_->click("Time a query"));
        WAIT_EQUAL(ui_->numRows("timingTable"), 1);
        QVERIFY(ui_->column("timingTable", "From disk").first() != "0 B");

        QVERIFY(ui_->click("Warm"));
        WAIT_FOR(ui_->shows("Warmed 1 segment"));
        QVERIFY(ui_->click("Time a query"));
        WAIT_EQUAL(ui_->column("timingTable", "In RAM before"), QStringList({"100%", "0%"}));

        QVERIFY(ui_->fill("Filter the cache", "web_requests_2024-03-02"));
        WAIT_EQUAL(ui_->numRows("residencyTable"), 1);
    }

    void aSegmentsMenuEvictsAndQueriesTellWhatTheyRead() {
        loadSample();
        QVERIFY(ui_->click("Segments"));
        ui_->table("segmentTable").selectAll();
        QMenu menu;
        addSubjectEntries(menu, {ui_->window().sources(), ui_->window().commands()},
                          ui_->table("segmentTable").selectedSubjects());
        const QList<QAction*> entries = menu.actions();
        const auto evict = std::ranges::find(entries, QString("Evict from RAM"), &QAction::text);
        QVERIFY(evict != entries.end());
        (*evict)->trigger();
        WAIT_FOR(ui_->shows(QString("Evicted %1 segments").arg(ui_->numRows("segmentTable"))));
        if (ui_->shows("The kernel keeps")) QSKIP("This file system keeps its files in RAM");

        QVERIFY(ui_->click("Query"));
        WAIT_FOR(ui_->find<QPlainTextEdit>("queryEditor").toPlainText().contains("timeseries"));
        for (const uint64_t serial : {1, 2}) {
            QVERIFY(ui_->click("Run"));
            WAIT_EQUAL(ui_->window().sources().connection()->queryLog().latestSerial(), serial);
        }
        WAIT_FOR(ui_->shows("from memory, 0 B from disk"));
        QVERIFY(ui_->click("Latency"));
        QCOMPARE(ui_->column("queryLogTable", "From disk").first(), "0 B");
        QVERIFY(ui_->column("queryLogTable", "From memory").first() != "0 B");
    }

    void loadsFromS3WithTheSavedSettingsAndShowsWhyThatFailed() {
        std::atomic<bool> answers = false;
        const auto store = orThrow(HttpServer::start("127.0.0.1", 0, [&](const ServerRequest& request) {
            while (!answers && !request.isAbandoned()) QTest::qSleep(10);
            const bool isOurs = request.headers.at("authorization").find("Credential=me/") != std::string::npos;
            return isOurs ? ServerReply{404, "<Error><Code>NoSuchKey</Code></Error>"} : ServerReply{403};
        }));
        qputenv("AWS_EC2_METADATA_DISABLED", "true");
        writeFile(embeddedSettingsFile(folder_->path()),
                  fmt::format("druid.s3.accessKey=me\ndruid.s3.secretKey=secret\ndruid.s3.enablePathStyleAccess=true\n"
                              "druid.s3.endpoint.signingRegion=us-east-1\ndruid.s3.endpoint.url=http://127.0.0.1:{}\n",
                              store->port()));
        Json record = writeTestSegment(citiesOn("2024-01-01"), ui_->folder() / "files").json();
        record.set("loadSpec", Json::Object{{"type", "s3_zip"}, {"bucket", "deep"}, {"key", "cities/index.zip"}});
        writeFile(ui_->folder() / "segment.json", record.dump());

        QVERIFY(ui_->click("Queues"));
        QVERIFY(ui_->dragIn(ui_->folder() / "segment.json"));
        WAIT_EQUAL(ui_->column("queueTable", "State"), QStringList{"Loading"});
        answers = true;
        WAIT_FOR(ui_->shows("NoSuchKey"));
        QVERIFY(ui_->shows("cities/index.zip"));
    }

private:
    void loadSample() {
        Sources& sources = ui_->window().sources();
        sources.loadSample();
        WAIT_FOR(sources.embedded() && !sources.isWritingSample());
        sources.embedded()->waitUntilIdle();
    }

    std::optional<TemporaryFolder> folder_;
    std::unique_ptr<WindowDriver> ui_;
};

}  // namespace henge

QTEST_MAIN(henge::CachesWindowTest)
#include "CachesWindowTest.moc"
