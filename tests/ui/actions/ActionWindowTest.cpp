#include <QApplication>
#include <QComboBox>
#include <QPushButton>
#include "tests/support/ObedientCluster.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"

namespace henge {

class ActionWindowTest final : public QObject {
    Q_OBJECT

private slots:
    void init() {
        cluster_ = std::make_unique<ObedientCluster>();
        cluster_->publish(segment_, {&cluster_->first});
        ui_ = std::make_unique<WindowDriver>();
        connectAndWait();
    }

    void cleanup() {
        ui_.reset();
        cluster_.reset();
    }

    void needsTheSwitchAndTheCountAndOffersTheLastingWay() {
        want(DropSegments{{segmentIdOf(segment_)}});
        WAIT_FOR(ui_->shows("The Coordinator will undo this"));
        QVERIFY(ui_->shows("is read-only"));
        QVERIFY(!isEnabled("Drop 1 segment"));
        QVERIFY(ui_->click("Mark unused instead…"));
        QVERIFY(ui_->click("Allow changes"));
        QVERIFY(ui_->shows("This endangers 1 segment on " + toQt(cluster_->zooKeeper.address())));
        QVERIFY(ui_->fill("Number of segments", "2"));
        QVERIFY(!isEnabled("Mark unused"));
        QVERIFY(cluster_->writes().empty());

        QVERIFY(ui_->fill("Number of segments", "1"));
        QVERIFY(ui_->fill("Comment", "bad import"));
        QVERIFY(ui_->click("Mark unused"));
        WAIT_FOR(ui_->shows("Logged as action 1"));
        QVERIFY(!cluster_->isUsed(segment_));
        QCOMPARE(cluster_->writes().at(0).headers.at("x-druid-comment"), "bad import");
        QVERIFY(ui_->click("Undo…"));
        QVERIFY(ui_->click("Mark used"));
        QVERIFY(ui_->click("Close"));
        QVERIFY(cluster_->isUsed(segment_));

        QVERIFY(ui_->shows("Changes allowed"));
        connectAndWait();
        QVERIFY(ui_->shows("Read-only"));
    }

    void asksForWhatIsOpenAndUndoesFromTheLog() {
        commands().allowChanges->setChecked(true);
        want(MarkSegments());
        QVERIFY(ui_->fill("Datasource", "shop"));
        QVERIFY(ui_->fill("Interval", "January 2024"));
        WAIT_FOR(ui_->shows("Mark 1 segment of shop unused?"));
        QVERIFY(ui_->fill("Time zone", "Mars"));
        QVERIFY(!isEnabled("Mark unused"));
        WAIT_FOR(ui_->shows("Mars"));
        QVERIFY(ui_->click("Cancel"));

        want(LoadSegments{{segmentIdOf(segment_)}});
        QVERIFY(ui_->shows("Choose a Historical"));
        auto* picker = QApplication::activeModalWidget()->findChild<QComboBox*>();
        picker->setCurrentIndex(picker->findData(toQt(cluster_->second.name())));
        QVERIFY(ui_->click("Load 1 segment"));
        QVERIFY(ui_->click("Close"));
        QCOMPARE(cluster_->second.served().size(), 1U);

        commands().showActionLog->trigger();
        QVERIFY(ui_->click("Undo…"));
        QVERIFY(ui_->click("Drop 1 segment"));
        QVERIFY(ui_->click("Close"));
        QVERIFY(cluster_->second.served().empty());
    }

    void followsADrainBesideTheWindow() {
        commands().allowChanges->setChecked(true);
        want(DrainServers{{Name(cluster_->first.name())}});
        QVERIFY(ui_->click("Drain"));
        WAIT_FOR(ui_->shows("1 segment left"));
        QVERIFY(!QApplication::activeModalWidget());
        QVERIFY(ui_->click("Hide"));
        cluster_->second.change(SegmentAction::kLoad, segment_);
        cluster_->first.change(SegmentAction::kDrop, segment_);
        QVERIFY(ui_->click("Drained: safe to terminate"));
        QVERIFY(ui_->shows("Safe to terminate"));
        QVERIFY(ui_->click("Close"));
        QVERIFY(ui_->click("Drain progress"));
        QVERIFY(ui_->click("Cancel the drain…"));
        WAIT_FOR(ui_->shows("Safe to terminate"));
        const EvidenceCache& evidence = ui_->window().sources().cluster()->evidence();
        const uint64_t numClears = evidence.numClears();
        QVERIFY(ui_->click("Stop draining"));
        WAIT_FOR(evidence.numClears() > numClears);
        ui_->window().poll();
        QVERIFY(!ui_->shows("Safe to terminate"));
        WAIT_FOR(ui_->shows("no longer being drained"));
    }

    void replansWhenTheClusterChangesUnderIt() {
        commands().allowChanges->setChecked(true);
        cluster_->second.change(SegmentAction::kLoad, segment_);
        WAIT_EQUAL(numCopies(), 2U);
        want(DropSegments{{segmentIdOf(segment_)}, Name(cluster_->first.name())});
        WAIT_FOR(isEnabled("Drop 1 segment"));
        cluster_->second.change(SegmentAction::kDrop, segment_);
        WAIT_EQUAL(numCopies(), 1U);
        QVERIFY(ui_->click("Drop 1 segment"));
        WAIT_FOR(ui_->shows("Type that number"));
        QVERIFY(ui_->shows("Nothing was changed"));
        QVERIFY(cluster_->writes().empty());
    }

private:
    Commands& commands() { return ui_->window().commands(); }
    void want(const Action& action) { emit commands().actionWanted(action); }
    size_t numCopies() { return ui_->window().sources().snapshot()->segments[0].servers.size(); }

    void connectAndWait() {
        QVERIFY(ui_->window().sources().connectTo({cluster_->zooKeeper.address()}));
        WAIT_FOR(ui_->window().sources().snapshot()->isSettled());
    }

    static bool isEnabled(const QString& caption) {
        return std::ranges::any_of(
            QApplication::activeModalWidget()->findChildren<QPushButton*>(),
            [&](const QPushButton* button) { return button->text() == caption && button->isEnabled(); });
    }

    const Json segment_ = segmentJson("shop", 0);
    std::unique_ptr<ObedientCluster> cluster_;
    std::unique_ptr<WindowDriver> ui_;
};

}  // namespace henge

QTEST_MAIN(henge::ActionWindowTest)
#include "ActionWindowTest.moc"
