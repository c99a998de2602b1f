#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QMenu>
#include <QPlainTextEdit>

#include "core/base/JsonParser.h"
#include "tests/support/FakeDruid.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"
#include "ui/rules/TimelineView.h"

namespace henge {

namespace {

const char* const kDefaults = R"("_default": [{"type": "loadForever", "tieredReplicants": {"hot": 1}}])";

/// Two days of "shop" on the first Historical, and a window on its rules.
struct Scene : FakeCluster {
    Scene() {
        for (const int day : {0, 1}) first.change(SegmentAction::kLoad, segmentJson("shop", day));
        coordinator.setUsed({segmentJson("shop", 0), segmentJson("shop", 1)});
        setRules("[]");
        orThrow(ui.window().sources().connectTo({zooKeeper.address()}));
        ui.window().showPage("rules");
    }

    /// As after a change from here, the window looks again at once.
    void setRules(const std::string& rules) {
        coordinator.setReply("/druid/coordinator/v1/rules",
                             {200, fmt::format(R"({{{}, "shop": {}}})", kDefaults, rules)});
        if (const auto& connection = ui.window().sources().cluster()) connection->evidence().clear();
    }

    Commands& commands() { return ui.window().commands(); }
    QPlainTextEdit& json() { return ui.find<QPlainTextEdit>("rulesJson"); }

    bool choose(const QString& button, const QString& item) {
        auto* menu = ui.click(button) ? qobject_cast<QMenu*>(QApplication::activePopupWidget()) : nullptr;
        for (QAction* action : menu ? menu->actions() : QList<QAction*>()) {
            if (!action->text().startsWith(item)) continue;
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return true;
        }
        return false;
    }

    bool press(const QString& row, const QString& name) {
        for (auto* button : ui.find<QWidget>(row).findChildren<QAbstractButton*>()) {
            if (button->accessibleName() != name) continue;
            button->click();
            return true;
        }
        return false;
    }

    WindowDriver ui;
};

}  // namespace

class ForecastWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void saysWhyTheEmbeddedNodeHasNoRules() {
        WindowDriver ui;
        ui.window().sources().showEmbedded();
        QVERIFY(ui.click("Rules"));
        WAIT_FOR(ui.shows("The embedded node has no rules"));
    }

    void previewsFormEditsAndOnlyAsksToSave() {
        Scene scene;
        WindowDriver& ui = scene.ui;
        QVERIFY(scene.choose("Add a rule", "Drop forever"));
        WAIT_FOR(ui.shows("Queries lose 2 segments"));
        QVERIFY(ui.shows("shop, 2024-01-01 to 2024-01-03"));
        QVERIFY(scene.choose("Add a rule", "Load by interval"));
        QVERIFY(ui.fill("Interval", "2024-01-02/"));
        WAIT_FOR(ui.shows("No preview. Rule 1"));
        QVERIFY(ui.fill("Interval", "2024-01-02/P1D"));
        WAIT_FOR(ui.shows("Queries lose 1 segment"));
        QVERIFY(scene.press("rule1", "Copies") && scene.press("rule1", "More on hot"));
        QApplication::activePopupWidget()->close();
        WAIT_EQUAL(ui.column("tierTable", "Loads"), QStringList("1 · 1000 B"));
        QVERIFY(ui.find<QWidget>("ruleTimeline").accessibleDescription().contains("Rule 2 (dropForever): 1 segment"));
        QVERIFY(scene.press("rule1", "Move down"));
        WAIT_FOR(ui.shows("can never win"));
        QVERIFY(scene.press("rule1", "Remove"));

        std::optional<Action> wanted;
        scene.commands().disconnect(SIGNAL(actionWanted(const henge::Action&)));
        connect(&scene.commands(), &Commands::actionWanted, this, [&](const Action& action) { wanted = action; });
        QVERIFY(ui.click("Save…"));
        const Json rules =
            parseJson(R"([{"type": "loadByInterval", "interval": "2024-01-02/P1D", "tieredReplicants": {"hot": 2}}])");
        QVERIFY(wanted == Action(SaveRules{Name("shop"), rules, Json(Json::Array())}));
        for (const ServerRequest& request : scene.coordinator.requests()) QCOMPARE(request.method, "GET");
    }

    void keepsWhatItDoesNotKnowThroughTheForm() {
        Scene scene;
        QVERIFY(scene.ui.click("JSON"));
        scene.json().setPlainText(
            R"([{"type": "dropByPeriod", "period": "P1D", "note": 1}, {"type": "<b>odd", "x": [2]}])");
        QVERIFY(scene.ui.click("Form"));
        QVERIFY(scene.ui.fill("Period", "P2D"));
        QVERIFY(scene.press("rule2", "Move up"));
        WAIT_FOR(scene.ui.shows("The fate of 2 segments is unknown"));
        QVERIFY(scene.ui.click("JSON"));
        QCOMPARE(parseJson(scene.json().toPlainText().toStdString()).dump(),
                 R"([{"type":"<b>odd","x":[2]},{"type":"dropByPeriod","period":"P2D","note":1}])");
    }

    void neverLosesAnEditInSilence() {
        Scene scene;
        WindowDriver& ui = scene.ui;
        QVERIFY(scene.choose("Add a rule", "Drop forever"));
        QVERIFY(ui.click("Dark theme"));
        QVERIFY(ui.click("Edit the defaults"));
        WAIT_FOR(ui.shows("Edit a rule, or try a what-if"));
        emit scene.commands().rulesWanted(Name("shop"));
        WAIT_FOR(ui.shows("Queries lose 2 segments"));
        QVERIFY(!ui.window().close());
        QVERIFY(ui.shows("The edited rules of shop are not saved"));
        QVERIFY(ui.click("Cancel"));

        scene.setRules(R"([{"type": "broadcastForever"}])");
        WAIT_FOR(ui.shows("Someone changed these rules while you edited them"));
        QVERIFY(ui.shows("Queries lose 2 segments"));
        QVERIFY(ui.click("Keep mine"));
        scene.setRules(R"([{"type": "dropForever"}])");
        WAIT_FOR(ui.shows("even with no change"));
        QVERIFY(!ui.shows("changed"));
        scene.setRules("[]");
        WAIT_FOR(ui.shows("These rules have changed in the cluster"));
        QVERIFY(ui.window().close());
    }

    void previewsWhatIfs() {
        Scene scene;
        WindowDriver& ui = scene.ui;
        ui.window().showPage("servers");
        emit scene.commands().lossPreviewWanted({Name(scene.first.name())});
        WAIT_FOR(ui.shows("until reloaded"));
        QVERIFY(ui.click("Clear"));
        QVERIFY(scene.choose("Drain", "All of hot"));
        WAIT_FOR(ui.shows("2 copies cannot be placed"));
        QVERIFY(scene.choose("Add", "One more in hot"));
        WAIT_FOR(ui.shows("everything fits"));
        QCOMPARE(ui.column("tierTable", "Moves"), QStringList("2 · 2.0 KiB"));
        QVERIFY(ui.fill("Date", "soon"));
        WAIT_FOR(ui.shows("is not a date"));
    }

    void keepsAFailingLoadInSight() {
        Scene scene;
        WindowDriver& ui = scene.ui;
        const Json segment = segmentJson("shop", 2);
        scene.coordinator.setUsed({segment});
        scene.second.setReply("/druid-internal/v1/segments/loadCapabilities", {200, R"({"numLoadingThreads": 1})"});
        scene.coordinator.setQueues(
            Json::Object{{scene.second.name(), Json::Object{{"segmentsToLoad", Json::Array{idOf(segment)}}}}});
        QVERIFY(ui.click("Queues"));
        WAIT_EQUAL(ui.column("queueTable", "State"), QStringList("Loading"));
        WAIT_EQUAL(ui.column("serverQueueTable", "Size"), QStringList("1000 B"));
        scene.coordinator.setQueues(Json::Object());
        WAIT_EQUAL(ui.column("queueTable", "State"), QStringList("Left the queue"));

        std::string explained;
        connect(&scene.commands(), &Commands::explanationWanted, this,
                [&](const SegmentId& id) { explained = id.str(); });
        QVERIFY(ui.click("Explain why"));
        QCOMPARE(explained, idOf(segment));
    }
};

}  // namespace henge

QTEST_MAIN(henge::ForecastWindowTest)
#include "ForecastWindowTest.moc"
