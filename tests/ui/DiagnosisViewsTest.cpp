#include <QClipboard>
#include <QLineEdit>
#include <QScrollArea>
#include <QTest>

#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/explain/CauseView.h"
#include "ui/explain/ExplainForm.h"
#include "ui/explain/RangeReport.h"
#include "ui/explain/SegmentReport.h"
#include "ui/overview/HealthCard.h"
#include "ui/widgets/DataTable.h"

namespace henge {

namespace {

/// What the least window leaves for a page.
constexpr QSize kLeastPage(726, 480);

SegmentId segmentOf(int day) {
    const Millis start = parseTime("2024-03-01") + day * kDay;
    return {Name("shop"), {start, start + kDay}, Name("v1")};
}

bool shows(const QWidget& parent, const QString& text) {
    QCoreApplication::sendPostedEvents();
    return std::ranges::any_of(parent.findChildren<QLabel*>(), [&](const QLabel* label) {
        return label->isVisible() && unbroken(label->text()).contains(text);
    });
}

bool click(const QWidget& parent, const QString& text) {
    QCoreApplication::sendPostedEvents();
    for (QPushButton* button : parent.findChildren<QPushButton*>()) {
        if (!button->isVisible() || (button->text() != text && button->accessibleName() != text)) continue;
        QTest::mouseClick(button, Qt::LeftButton);
        return true;
    }
    return false;
}

std::unique_ptr<QWidget> shownAt(QWidget* content, QSize size) {
    std::unique_ptr<QWidget> area(makeScrolling(content));
    area->resize(size);
    area->show();
    QTest::qWait(1);
    return area;
}

Explanation fullTier(int numServers) {
    using enum ChainLink::State;
    Explanation explanation{.segment = segmentOf(0), .numBytes = 1 << 30, .isHealthy = false};
    explanation.causes = {
        {CauseKind::kNoRoom, Certainty::kDerived, "<b>It needs 1.0 GiB.", "Add a server.", {}, Name("hot")}};
    explanation.chain = {{Step::kPublished, kHolds, "Used"},
                         {Step::kRule, kHolds, "2 in a_tier_with_a_very_long_name"},
                         {Step::kCoordinator, kUnknown, "Not known"},
                         {Step::kServers, kBroken, "None of 200 has room"},
                         {Step::kQueue, kBlocked, "Not queued"},
                         {Step::kServed, kBlocked, "1 of 2 copies"},
                         {Step::kRouted, kSkipped, ""}};
    for (int index = 1; index <= numServers; ++index) {
        explanation.verdicts.push_back({Name(fmt::format("node{}:8083", index)), Name("hot"),
                                        index == numServers ? Verdict::kServes : Verdict::kNoRoom, "Has 3 MiB free"});
    }
    return explanation;
}

Checkup::Line findingIn(const std::string& tier, Finding::Severity severity, int64_t numSegments = 2) {
    return {{.severity = severity,
             .cause = {.kind = CauseKind::kNoRoom, .evidence = "All of " + tier + " is full.", .place = Name(tier)},
             .title = "No room in " + tier + '.',
             .harm = fmt::format("{} segments are missing.", numSegments),
             .segments = {numSegments, 10},
             .examples = {segmentOf(0), segmentOf(1)}},
            "shop_ unavailable"};
}

}  // namespace

/// The views of a diagnosis, given one that is made up.
class DiagnosisViewsTest final : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(Theme::kLight); }

    void showsTheChainAndTheRootCauseWithoutScrollingAmong200Servers() {
        Commands commands;
        const auto page = shownAt(makeSegmentReport(fullTier(200), commands), kLeastPage);
        QVERIFY(shows(*page, "No room: 199"));
        for (const QLabel* label : page->findChildren<QLabel*>()) {
            const QRect place(label->mapTo(page.get(), QPoint()), label->size());
            QVERIFY2(!label->isVisible() || place.right() < page->width(), qPrintable(label->text()));
            if (!label->text().startsWith("<b>")) continue;
            QCOMPARE(label->textFormat(), Qt::PlainText);
            QVERIFY(place.bottom() < page->height());
        }
        const TableModel& verdicts = page->findChild<DataTable*>("verdictTable")->rows();
        QCOMPARE(verdicts.rowCount(), 200);
        QCOMPARE(verdicts.index(0, 0).data(), "node200:8083");
    }

    void marksOnlyTheBrokenLinkAndTurnsWhenNarrow() {
        Commands commands;
        const auto page = shownAt(makeSegmentReport(fullTier(3), commands), kLeastPage);
        auto* chain = page->findChild<QWidget*>("chain");
        const auto links = chain->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
        QCOMPARE(links.size(), 7);
        const QImage picture = chain->grab().toImage();
        for (const QWidget* link : links) {
            const bool isTinted = picture.pixelColor(link->pos() + QPoint(8, 8)) == colorOf(ColorRole::kBadSoft);
            QCOMPARE(isTinted, link->accessibleName() == "Servers");
        }
        QCOMPARE(links.first()->y(), links.last()->y());
        page->resize(420, 480);
        QTRY_COMPARE(links.first()->x(), links.last()->x());
    }

    void turnsEachOfferIntoItsSignal() {
        Commands commands;
        const Action mark = MarkSegments{Name("shop"), true, {segmentOf(0)}};
        QStringList heard;
        connect(&commands, &Commands::actionWanted,
                [&](const Action& action) { heard << (action == mark ? "mark" : "other"); });
        connect(&commands, &Commands::rulesWanted, [&](Name name) { heard << toQt(name.str()); });
        connect(&commands, &Commands::explanationWanted,
                [&](const SegmentId& id, bool isProbe) { heard << toQt(id.str()) + (isProbe ? " probe" : ""); });
        CauseView view(commands);
        view.setCause({.offers = {{"Mark used", mark},
                                  {"Edit the rules", EditRules{Name("shop")}},
                                  {"Explain the newer", ExplainSegment{segmentOf(1)}},
                                  {"Probe", ExplainSegment{segmentOf(0), true}}}});
        view.show();
        for (const char* text : {"Mark used…", "Edit the rules", "Explain the newer", "Probe…"})
            QVERIFY2(click(view, text), text);
        QCOMPARE(heard, QStringList({"mark", "shop", toQt(segmentOf(1).str()), toQt(segmentOf(0).str()) + " probe"}));
        QVERIFY(shows(view, "sends a real load order"));
    }

    void copiesEvidenceAsItWasWritten() {
        const QString text = "Look in /var/druid/segment_cache.";
        const std::unique_ptr<QLabel> prose(makeProse(text));
        prose->actions().first()->trigger();
        QCOMPARE(QGuiApplication::clipboard()->text(), text);
    }

    void showsTheGroupsAndGapsOfARange() {
        Commands commands;
        std::optional<SegmentId> asked;
        connect(&commands, &Commands::explanationWanted, [&](const SegmentId& id, bool) { asked = id; });
        const auto range = std::make_shared<const ExplainedRange>(RangeExplanation{
            .dataSource = Name("shop"),
            .interval = {segmentOf(0).interval.start, segmentOf(3).interval.end},
            .isHealthy = false,
            .groups = {{{segmentOf(0), segmentOf(1)}, 2048, fullTier(2)},
                       {{segmentOf(2)}, 1024, {.segment = segmentOf(2), .isHealthy = true}}},
            .gaps = {segmentOf(3).interval},
            .gapCause = Cause{.kind = CauseKind::kNoSegments, .evidence = "The supervisor is suspended."},
            .unknowns = {"Cannot read the tasks."}});
        const auto page = shownAt(makeRangeReport(range, *TimeZone::find("+02:00"), "+02:00", commands), kLeastPage);
        for (const char* text :
             {"2 segments with a fault", "1 segment in place", "Nothing covers 2024-03-04 02:00",
              "The supervisor is suspended.", "No server has room in the tier \"hot\"", "Cannot read the tasks."})
            QVERIFY2(shows(*page, text), text);
        auto* list = page->findChild<DataTable*>("segmentList");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->rows().index(1, 0)).center());
        QCOMPARE(asked, segmentOf(1));
    }

    void readsAnIdWithWhateverStoodAroundIt() {
        ExplainForm form;
        const QString id = toQt(segmentOf(0).str());
        for (const QString& pasted : {id, "  \"" + id + "\",\r\n", '`' + id + '`', QChar(0xFEFF) + breakable(id)}) {
            form.fill({pasted, "no time at all"});
            const Result<ExplainRequest> request = form.request();
            QVERIFY(request);
            QCOMPARE(toQt(request->segment), id);
        }
        form.fill({id.left(30)});
        QVERIFY(!form.request());
    }

    void saysHowItReadsATimeWhileItIsTyped() {
        ExplainForm form;
        form.show();
        form.fill({"shop", "5 March 2024", "Asia/Tokyo"});
        QVERIFY(shows(form, "2024-03-05 to 2024-03-06 Asia/Tokyo, which is 2024-03-04 15:00 to 2024-03-05 15:00 UTC"));
        QCOMPARE(form.request()->interval.start, parseTime("2024-03-04T15:00"));
        int numSubmitted = 0;
        connect(&form, &ExplainForm::submitted, [&] { ++numSubmitted; });
        for (const auto& [question, word] : {std::pair{TypedQuestion{"shop", "whenever", "UTC"}, "whenever"},
                                             {{"shop", "yesterday", "Mars/Olympus"}, "Mars/Olympus"},
                                             {{"", "yesterday", "UTC"}, "name a datasource"}}) {
            form.fill(question);
            form.submit();
            QVERIFY2(shows(form, word), word);
        }
        QCOMPARE(numSubmitted, 0);
    }

    void foldsManyFindingsAndKeepsNotesQuiet() {
        Commands commands;
        Checkup checkup{.isSettled = true, .hasSegments = true};
        for (int index = 1; index <= 15; ++index)
            checkup.findings.push_back(findingIn(
                fmt::format("tier{}", index), index < 3 ? Finding::Severity::kProblem : Finding::Severity::kWarning));
        checkup.findings.push_back(findingIn("quiet", Finding::Severity::kNote));
        auto* card = new HealthCard(commands);
        card->showCheckup(checkup);
        const auto page = shownAt(card, kLeastPage);
        QVERIFY(shows(*card, "2 problems and 13 warnings") && shows(*card, "tier5.") && !shows(*card, "tier6."));
        QVERIFY(card->heightForWidth(kLeastPage.width()) < kLeastPage.height());
        QVERIFY(click(*card, "Show 10 more and 1 note"));
        QVERIFY(shows(*card, "tier15.") && shows(*card, "quiet."));
        QVERIFY(click(*card, "Show less"));

        checkup.findings.erase(checkup.findings.begin(), checkup.findings.end() - 1);
        card->showCheckup(checkup);
        QVERIFY(shows(*card, "All is well") && !shows(*card, "quiet."));
        checkup.isSettled = false;
        card->showCheckup(checkup);
        QVERIFY(!shows(*card, "All is well"));
    }

    void keepsAnOpenFindingOpenAsItChanges() {
        Commands commands;
        QString filter;
        connect(&commands, &Commands::segmentsWanted, [&](const QString& words) { filter = words; });
        HealthCard card(commands);
        card.show();
        card.showCheckup(Checkup{{findingIn("hot", Finding::Severity::kWarning)}, true});
        QVERIFY(!shows(card, "All of hot is full."));
        QVERIFY(click(card, "Evidence and fix"));
        const QPointer<DataTable> list = card.findChild<DataTable*>("segmentList");
        list->selectRow(1);

        card.showCheckup(Checkup{
            {findingIn("cold", Finding::Severity::kProblem), findingIn("hot", Finding::Severity::kWarning, 40'000)},
            true});
        QVERIFY(shows(card, "All of hot is full.") && shows(card, "2 of 40,000 segments") &&
                !shows(card, "All of cold"));
        QVERIFY(list && list->selectedSourceRows() == std::vector{1});
        QVERIFY(click(card, "Show segments"));
        QCOMPARE(filter, "shop_ unavailable");
    }
};

}  // namespace henge

QTEST_MAIN(henge::DiagnosisViewsTest)
#include "DiagnosisViewsTest.moc"
