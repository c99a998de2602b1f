#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QTimer>

#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"
#include "ui/explain/ExplainForm.h"

namespace henge {

namespace {

const std::string kCoordinator = "/druid/coordinator/v1/";
const std::string kOrders = "/druid-internal/v1/segments/changeRequests";

}  // namespace

/// The doctor, Explain and the ways to an action, on a cluster of stand-ins. Its one used segment is served nowhere.
class DiagnosisWindowTest final : public QObject {
    Q_OBJECT

    const Json segment_ = segmentJson("<b>tea", 1);
    const SegmentId id_ = readingsOfSegmentId(idOf(segment_)).front();
    std::unique_ptr<FakeCluster> cluster_;
    std::unique_ptr<WindowDriver> ui_;
    std::vector<Action> wishes_;

    void reply(const std::string& path, const Json& answer) {
        cluster_->coordinator.setReply(kCoordinator + path, {200, answer.dump()});
    }

    void wantOneCopyIn(const std::string& tier) {
        const Json rule = Json::Object{{"type", "loadForever"}, {"tieredReplicants", Json::Object{{tier, 1}}}};
        reply("rules", Json::Object{{"_default", Json::Array{rule}}});
    }

    void openCluster() { QVERIFY(ui_->window().sources().connectTo({cluster_->zooKeeper.address()})); }

    /// As any action does when it ends.
    void forgetEvidence() { ui_->window().sources().connection()->evidence().clear(); }

    int64_t numOrders() const {
        return std::ranges::count(cluster_->first.requests(), kOrders, &ServerRequest::path) +
               std::ranges::count(cluster_->second.requests(), kOrders, &ServerRequest::path);
    }

    /// Right-clicks a table, and chooses an entry. False if there is none that is enabled.
    bool choose(const QString& tableName, const QString& entry) {
        QWidget* viewport = ui_->table(tableName).viewport();
        QContextMenuEvent event(QContextMenuEvent::Mouse, {5, 5}, viewport->mapToGlobal(QPoint(5, 5)));
        QApplication::sendEvent(viewport, &event);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (!menu) return false;
        const QList<QAction*> entries = menu->actions();
        const auto found = std::ranges::find(entries, entry, &QAction::text);
        const bool isOffered = found != entries.end() && (*found)->isEnabled();
        menu->close();
        if (isOffered) (*found)->trigger();
        return isOffered;
    }

private slots:
    void init() {
        cluster_ = std::make_unique<FakeCluster>();
        cluster_->coordinator.setUsed({Json(segment_).set("replicationFactor", 1)});
        const Json idle = Json::Object{{"segmentsToLoad", Json::Array()}, {"segmentsToDrop", Json::Array()}};
        cluster_->coordinator.setQueues(Json::Object{{cluster_->first.name(), idle}, {cluster_->second.name(), idle}});
        reply("isLeader", Json::Object{{"leader", true}});
        reply("config", Json::Object{{"pauseCoordination", false}});
        reply("metadata/datasources", Json::Array{"<b>tea"});
        reply("metadata/datasources/<b>tea/segments/" + idOf(segment_), segment_);
        wantOneCopyIn("cold");
        ui_ = std::make_unique<WindowDriver>();
        wishes_.clear();
        Commands* commands = &ui_->window().commands();
        // The dialogs have tests of their own.
        disconnect(commands, &Commands::actionWanted, nullptr, nullptr);
        connect(commands, &Commands::actionWanted, this, [this](const Action& action) { wishes_.push_back(action); });
    }

    void cleanup() {
        ui_.reset();
        cluster_.reset();
    }

    void leadsFromAFindingToItsSegmentsAndTheirChain() {
        openCluster();
        WAIT_FOR(ui_->shows("has no servers"));
        QVERIFY(ui_->click("Evidence and fix"));
        QVERIFY(ui_->click("Show segments"));
        WAIT_EQUAL(ui_->column("segmentTable", "Datasource"), QStringList("<b>tea"));
        ui_->clickCell("segmentTable", 0, 0);
        QVERIFY(choose("segmentTable", "Explain"));
        WAIT_FOR(ui_->shows("tier-has-no-servers"));
        for (const QLabel* label : ui_->window().findChildren<QLabel*>()) {
            if (label->text().contains("<b>tea")) QCOMPARE(label->textFormat(), Qt::PlainText);
        }
        QVERIFY(ui_->click("Copy as text"));
        const QString text = QGuiApplication::clipboard()->text();
        QVERIFY2(text.contains(toQt(id_.str())) && text.contains("tier-has-no-servers"), qPrintable(text));
    }

    void looksAgainAfterAnAction() {
        openCluster();
        QVERIFY(ui_->click("Explain"));
        QVERIFY(ui_->click("Explain this one"));
        WAIT_FOR(ui_->shows("tier-has-no-servers"));
        reply("rules", Json::Object{{"_default", Json::Array()}});
        forgetEvidence();
        WAIT_FOR(ui_->shows("no-matching-rule"));
        wantOneCopyIn("cold");
        QVERIFY(ui_->click("Check again"));
        WAIT_FOR(ui_->shows("tier-has-no-servers"));
    }

    void keepsTheDoctorUpToDateOnAClusterThatNeverRests() {
        wantOneCopyIn("hot");
        openCluster();
        WAIT_FOR(ui_->shows("The load keeps failing"));
        QTimer churn;
        int day = 10;
        connect(&churn, &QTimer::timeout,
                [&] { cluster_->first.change(SegmentAction::kLoad, segmentJson("noise", ++day)); });
        churn.start(20);
        cluster_->second.change(SegmentAction::kLoad, segment_);
        // Sooner than the evidence would age.
        QTRY_VERIFY_WITH_TIMEOUT(!ui_->shows("The load keeps failing"), 25'000);
    }

    void cancelsAnExplanationThatHangs() {
        cluster_->coordinator.setReply(kCoordinator + "rules", {0});
        openCluster();
        ui_->window().explain({toQt(id_.str())});
        WAIT_FOR(ui_->shows("Gathering the evidence"));
        QVERIFY(ui_->click("Cancel"));
        QVERIFY(ui_->shows("Cancelled.") && !ui_->shows("Gathering the evidence"));
    }

    void probesOnlyAfterAConfirmationAndOnlyOnce() {
        wantOneCopyIn("hot");
        const Json status = Json::Object{{"state", "FAILED"}, {"failureCause", "[/deep/index.zip] does not exist"}};
        const Json answer =
            Json::Array{Json::Object{{"request", Json(segment_).set("action", "load")}, {"status", status}}};
        for (FakeDruid* server : {&cluster_->first, &cluster_->second}) server->setReply(kOrders, {200, answer.dump()});
        openCluster();
        ui_->window().explain({toQt(id_.str())});
        QVERIFY(ui_->click("Probe the load…"));
        WAIT_FOR(ui_->shows("Send a real load order?"));
        QVERIFY(ui_->click("Cancel"));
        QVERIFY(ui_->click("Probe the load…"));
        QCOMPARE(numOrders(), 0);
        QVERIFY(ui_->click("Send the order"));
        WAIT_FOR(ui_->shows("The probe sent a real load order to 127.0.0.1:"));
        QVERIFY(ui_->shows("deep-storage-missing"));

        const int64_t numSent = numOrders();
        QVERIFY(numSent > 0);
        QVERIFY(ui_->click("Check again"));
        WAIT_FOR(!isAnyJobRunning());
        QCOMPARE(numOrders(), numSent);
    }

    void asksForChangesToSegments() {
        cluster_->first.change(SegmentAction::kLoad, segmentJson("shop", 1));
        openCluster();
        QVERIFY(ui_->click("Segments"));
        WAIT_FOR(ui_->window().sources().snapshot()->isSettled() && ui_->numRows("segmentTable") == 2);
        ui_->clickCell("segmentTable", 0, 0);
        QVERIFY(!choose("segmentTable", "Drop from a server…") && !choose("segmentTable", "Mark used…"));
        for (const char* entry : {"Load on a server…", "Mark unused…", "Mark by interval…"})
            QVERIFY2(choose("segmentTable", entry), entry);
        QVERIFY(wishes_ == std::vector<Action>({LoadSegments{{id_}}, MarkSegments{id_.dataSource, false, {id_}},
                                                MarkSegments{id_.dataSource}}));

        ui_->clickCell("segmentTable", 1, 0, Qt::ShiftModifier);
        QVERIFY(!choose("segmentTable", "Mark unused…"));
        QVERIFY(choose("segmentTable", "Drop from a server…"));
        QCOMPARE(std::get<DropSegments>(wishes_.back()).segments.size(), 2);
    }

    void showsDrainsAndPausesAndAsksToChangeThem() {
        const Name first(cluster_->first.name());
        const Name second(cluster_->second.name());
        openCluster();
        QVERIFY(ui_->click("Servers"));
        QVERIFY(ui_->click("Pause…"));
        reply("config", Json::Object{{"pauseCoordination", true}, {"decommissioningNodes", Json::Array{first.str()}}});
        forgetEvidence();
        QVERIFY(ui_->click("Resume…"));
        WAIT_EQUAL(ui_->column("serverTable", "State").count("Draining"), 1);
        ui_->table("serverTable").selectAll();
        QVERIFY(ui_->click("Drain…"));
        QVERIFY(choose("serverTable", "Cancel the drain…"));
        QVERIFY(wishes_ == std::vector<Action>({PauseCoordination{true}, PauseCoordination{false},
                                                DrainServers{{second}}, DrainServers{{first}, true}}));

        std::vector<Name> lost;
        const auto link = connect(&ui_->window().commands(), &Commands::lossPreviewWanted,
                                  [&](const std::vector<Name>& servers) { lost = servers; });
        QVERIFY(ui_->click("Preview loss"));
        disconnect(link);
        QVERIFY(std::ranges::is_permutation(lost, std::vector{first, second}));
    }
};

}  // namespace henge

QTEST_MAIN(henge::DiagnosisWindowTest)
#include "DiagnosisWindowTest.moc"
