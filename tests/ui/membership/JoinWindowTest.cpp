#include <QApplication>
#include <QPushButton>
#include "core/operations/EmbeddedSettings.h"
#include "tests/core/operations/membership/Assigning.h"
#include "tests/support/ObedientCluster.h"
#include "tests/support/Segments.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"

namespace henge {

class JoinWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void init() {
        cluster_ = std::make_unique<ObedientCluster>();
        ui_ = std::make_unique<WindowDriver>();
        segment_ = writeTestSegment(citiesOn("2024-01-01"), ui_->folder() / "deep");
        cluster_->publish(segment_.json(), {});
        QVERIFY(sources().connectTo({cluster_->zooKeeper.address()}));
        WAIT_FOR(sources().snapshot()->isSettled());
    }

    void cleanup() {
        ui_.reset();
        cluster_.reset();
    }

    void observesUntilThePlanIsAllowedAndConfirmed() {
        QVERIFY(ui_->click("Servers"));
        QVERIFY(ui_->shows("This machine only observes"));
        QVERIFY(ui_->click("Join…"));
        WAIT_FOR(ui_->shows("The port has no authentication"));
        QVERIFY(ui_->shows("no rule names it"));
        QVERIFY(ui_->shows("is read-only"));
        QVERIFY(!isEnabled("Join"));
        QVERIFY(ui_->click("Allow changes"));
        QVERIFY(ui_->fill("Tier", "hot"));
        QVERIFY(!isEnabled("Join"));
        WAIT_FOR(ui_->shows("Choose a tier that no server has"));
        QVERIFY(ui_->fill("Tier", "laptop"));
        QVERIFY(ui_->fill("Port", "99999"));
        WAIT_FOR(ui_->shows("Give a port"));
        QVERIFY(ui_->fill("Port", QString::number(freePort())));
        QVERIFY(ui_->fill("Cache size", "2 GiB"));
        WAIT_FOR(ui_->shows("keeps up to 2.0 GiB"));
        QVERIFY(!sources().isJoined());

        QVERIFY(ui_->click("Join"));
        WAIT_FOR(ui_->shows("Logged as action 1"));
        QVERIFY(ui_->click("Close"));
        WAIT_EQUAL(state(), "Member");
        WAIT_FOR(ui_->column("serverTable", "Role").contains("Historical (here)"));
        QCOMPARE(sources().snapshot()->findHistorical(self())->maxBytes, int64_t{2} << 30);
        QVERIFY(ui_->click("Leave…"));
        QVERIFY(ui_->click("Leave"));
        WAIT_EQUAL(state(), "Join…");
        WAIT_FOR(!ui_->column("serverTable", "Tier").contains("laptop"));
    }

    void keepsTheUsersSegmentsApartAndBringsThemBack() {
        sources().loadSample();
        QVERIFY(ui_->click("Segments"));
        WAIT_FOR(ui_->numRows("segmentTable") > 0 && !sources().isWritingSample());
        sources().embedded()->waitUntilIdle();
        const int numOwn = static_cast<int>(sources().snapshot()->segments.size());
        join();
        WAIT_FOR(ui_->shows("once a rule names its tier"));
        QVERIFY(ui_->dragIn(ui_->folder() / "deep"));
        WAIT_FOR(ui_->shows("Leave the cluster to load"));

        QVERIFY(assign(self(), segment_));
        WAIT_EQUAL(ui_->column("segmentTable", "Datasource"), QStringList{"cities"});
        const Json elsewhere = Json::Object{{"type", "hdfs"}, {"path", "/druid"}};
        QVERIFY(assign(self(),
                       SegmentDescriptor::fromJson(segment_.json().set("version", "v2").set("loadSpec", elsewhere))));
        QVERIFY(ui_->click("Queues"));
        WAIT_FOR(ui_->shows("\"hdfs\""));
        WAIT_EQUAL(sources().cluster()->snapshot()->findHistorical(self())->served.numSegments, 1);

        commands().leaveCluster->trigger();
        QVERIFY(ui_->fill("Number of segments", "1"));
        QVERIFY(ui_->click("Leave"));
        WAIT_FOR(!QApplication::activeModalWidget());
        QVERIFY(ui_->click("Segments"));
        WAIT_EQUAL(ui_->numRows("segmentTable"), numOwn);
        QVERIFY(!ui_->shows("Leave the cluster to load"));
    }

    void warnsOfLastCopiesBeforeDisconnectingConnectingOrQuitting() {
        join();
        QVERIFY(assign(self(), segment_));
        WAIT_EQUAL(sources().node()->snapshot()->segments.size(), 1U);
        commands().allowChanges->setChecked(false);

        commands().disconnectCluster->trigger();
        WAIT_FOR(ui_->shows("the last copy of 1 segment (cities"));
        QVERIFY(!isEnabled("Leave and disconnect"));
        QVERIFY(ui_->click("Cancel"));
        commands().connectToCluster->trigger();
        QVERIFY(ui_->fill("ZooKeeper address", toQt(cluster_->zooKeeper.address())));
        QVERIFY(ui_->fill("Base path", "/other"));
        QVERIFY(ui_->click("Connect"));
        WAIT_FOR(ui_->shows("Type that number"));
        QVERIFY(ui_->click("Cancel"));
        QCOMPARE(state(), "Member");

        QVERIFY(!ui_->window().close());
        QVERIFY(ui_->fill("Number of segments", "1"));
        QVERIFY(ui_->click("Leave and quit"));
        WAIT_FOR(!ui_->window().isVisible());
        WAIT_FOR(std::ranges::count(sources().snapshot()->servers, ServerRole::kHistorical, &Server::role) == 2);
    }

    void saysWhyItWithdrewAndTriesAgain() {
        std::filesystem::create_directories(sources().dataFolder());
        writeFile(embeddedSettingsFile(sources().dataFolder()), "henge.cluster.pollPatience=PT3S");
        const std::string syncs = "/druid-internal/v1/httpServerInventoryView";
        cluster_->coordinator.setReply(syncs, {403});
        join();
        sources().showEmbedded();
        cluster_->coordinator.setReply(syncs, {200, reportOfFailedSyncs()});
        WAIT_EQUAL(state(), "Withdrawn");
        QVERIFY(ui_->shows("failed sync"));

        cluster_->coordinator.setReply(syncs, {403});
        QVERIFY(ui_->click("Try again…"));
        QVERIFY(ui_->click("Join"));
        QVERIFY(ui_->click("Close"));
        WAIT_EQUAL(state(), "Member");

        cluster_->zooKeeper.stop();
        WAIT_EQUAL(state(), "ZooKeeper away");
        cluster_->zooKeeper.start();
        WAIT_EQUAL(state(), "Member");
    }

private:
    Sources& sources() { return ui_->window().sources(); }
    Commands& commands() { return ui_->window().commands(); }
    Name self() { return sources().membership().terms.server(); }
    QString state() { return ui_->find<QPushButton>("membershipButton").text(); }

    std::string reportOfFailedSyncs() {
        return Json(Json::Object{{self().str(), Json::Object{{"consecutiveFailedAttemptCount", 5}}}}).dump();
    }

    void join() {
        commands().allowChanges->setChecked(true);
        commands().joinCluster->trigger();
        QVERIFY(ui_->fill("Port", QString::number(freePort())));
        QVERIFY(ui_->click("Join"));
        QVERIFY(ui_->click("Close"));
        WAIT_EQUAL(state(), "Member");
    }

    static bool isEnabled(const QString& caption) {
        return std::ranges::any_of(
            QApplication::activeModalWidget()->findChildren<QPushButton*>(),
            [&](const QPushButton* button) { return button->text() == caption && button->isEnabled(); });
    }

    SegmentDescriptor segment_;
    std::unique_ptr<ObedientCluster> cluster_;
    std::unique_ptr<WindowDriver> ui_;
};

}  // namespace henge

QTEST_MAIN(henge::JoinWindowTest)
#include "JoinWindowTest.moc"
