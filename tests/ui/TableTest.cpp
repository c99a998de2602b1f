#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>
#include <random>
#include <set>

#include "core/base/JsonParser.h"
#include "core/model/SegmentTableEditor.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Wording.h"
#include "ui/overview/VolumeChart.h"
#include "ui/query/ResultChart.h"
#include "ui/query/StarterQueries.h"
#include "ui/segments/SegmentRows.h"
#include "ui/widgets/ListTable.h"

namespace henge {

namespace {

/// Segment n is day n / 4 of "Shop", partition n % 4, and on one of three servers.
SegmentRow segmentNumber(int number) {
    const Millis start = number / 4 * kDay;
    return {{{Name("Shop"), {start, start + kDay}, Name("v1"), number % 4}, number * 7919 % 1000},
            Usage::kUsed,
            1,
            0,
            {Name(fmt::format("Host{}:8083", 2 - number % 3))}};
}

std::shared_ptr<SegmentRows> rowsOf(SegmentTableEditor& editor) {
    return std::make_shared<SegmentRows>(std::make_shared<ClusterSnapshot>(
        ClusterSnapshot{.serverList = {Freshness::State::kLive}, .segments = editor.publish()}));
}

const SegmentRow& shownAt(const DataTable& table, int row) {
    return static_cast<const SegmentRows&>(*table.rows().shownRows()).at(table.rows().sourceRow(row));
}

std::set<SegmentId> selectedIds(const DataTable& table) {
    std::set<SegmentId> ids;
    for (const int row : table.selectedSourceRows())
        ids.insert(std::get<SegmentId>(table.rows().shownRows()->subject(row)));
    return ids;
}

}  // namespace

class TableTest final : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(Theme::kLight); }
    void cleanup() { waitForWorkers(); }

    // NOLINTNEXTLINE(readability-identifier-naming): Qt Test asks for this name.
    void selectionFollowsItsRowsThroughRandomChanges_data() {
        QTest::addColumn<int>("numSegments");
        QTest::newRow("on the GUI thread") << 60;
        QTest::newRow("on a worker") << 2400;
    }

    void selectionFollowsItsRowsThroughRandomChanges() {
        QFETCH(int, numSegments);
        DataTable table("table", SegmentRows::columns());
        const QAbstractItemModelTester tester(&table.rows());
        SegmentTableEditor editor;
        std::mt19937 random(7);
        const auto anyBelow = [&](int end) { return static_cast<int>(random() % end); };
        for (int round = 0; round < 25; ++round) {
            for (int count = 0; count < 5 && table.rows().rowCount() > 0; ++count) {
                table.selectionModel()->select(table.rows().index(anyBelow(table.rows().rowCount()), 0),
                                               QItemSelectionModel::Select | QItemSelectionModel::Rows);
            }
            std::set<SegmentId> expected = selectedIds(table);
            for (int count = 0; count < numSegments / 3; ++count) editor.put(segmentNumber(anyBelow(numSegments)));
            for (int count = 0; count < numSegments / 8; ++count) {
                const SegmentId id = segmentNumber(anyBelow(numSegments)).id;
                editor.erase(id);
                expected.erase(id);
            }
            const auto rows = rowsOf(editor);
            table.rows().setRows(rows);
            table.sortByColumn(anyBelow(table.rows().columnCount()),
                               round % 2 == 0 ? Qt::AscendingOrder : Qt::DescendingOrder);
            WAIT_FOR(!isAnyJobRunning());
            QCOMPARE(table.rows().rowCount(), rows->size());
            QVERIFY(selectedIds(table) == expected);
        }
    }

    void keepsItsPlaceWhenRowsArriveAbove() {
        DataTable table("table", SegmentRows::columns());
        table.show();
        SegmentTableEditor editor;
        for (int number = 100; number < 300; ++number) editor.put(segmentNumber(number));
        table.rows().setRows(rowsOf(editor));
        table.selectRow(0);
        WAIT_FOR(table.verticalScrollBar()->maximum() > 50);
        table.verticalScrollBar()->setValue(50);
        for (int number = 0; number < 100; ++number) editor.put(segmentNumber(number));
        table.rows().setRows(rowsOf(editor));
        QCoreApplication::processEvents();
        QVERIFY(shownAt(table, table.rowAt(0)).id == segmentNumber(150).id);
        QCOMPARE(table.currentIndex().row(), 100);
    }

    void filtersAndSortsAMillionRowsOffTheGuiThread() {
        SegmentTableEditor editor;
        for (int number = 0; number < 1'000'000; ++number) editor.put(segmentNumber(number));
        DataTable table("table", SegmentRows::columns());
        table.show();
        table.rows().setRows(rowsOf(editor));
        QCOMPARE(table.rows().rowCount(), 0);
        WAIT_EQUAL(table.rows().rowCount(), 1'000'000);

        table.rows().setFilter("nothing");
        table.rows().setFilter("  SHOP_1970-01-02 host0 ");
        QCOMPARE(table.rows().rowCount(), 1'000'000);
        WAIT_EQUAL(table.rows().rowCount(), 1);
        QVERIFY(shownAt(table, 0).id == segmentNumber(5).id);

        table.rows().setFilter("v1_3 served");
        table.sortByColumn(SegmentRows::columnOf(SegmentField::kServers), Qt::AscendingOrder);
        WAIT_EQUAL(table.rows().rowCount(), 250'000);
        QCOMPARE(shownAt(table, 0).servers.front().str(), "Host0:8083");
        QCOMPARE(shownAt(table, 249'999).servers.front().str(), "Host2:8083");
    }

    void listsSortByValueAndCopyAsText() {
        using Item = std::pair<std::string, int64_t>;
        ListTable<Item> table(
            "table",
            {.columns = {{"Name", TableColumn::Kind::kWideId, [](const Item& item) { return textCell(item.first); }},
                         {"Size", TableColumn::Kind::kNumber, [](const Item& item) { return bytesCell(item.second); }}},
             .keyOf = [](const Item& item) { return item.first; }});
        const QAbstractItemModelTester tester(&table.rows());
        table.setItems({{"a", 2048}, {"<b>b</b>", 900}});
        table.selectRow(0);
        table.sortByColumn(1, Qt::AscendingOrder);
        table.setItems({{"a", 4096}, {"<b>b</b>", 900}, {"c\td", 5}});
        QCOMPARE(table.selectedItem()->second, 4096);
        QVERIFY(table.rows().index(1, 0).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;b"));

        table.selectAll();
        QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
        WAIT_EQUAL(QGuiApplication::clipboard()->text(), "c d\t5 B\n<b>b</b>\t900 B\na\t4.0 KiB\n");
        table.rows().clear();
        QCOMPARE(table.selectedItem(), nullptr);
    }

    void chartsTheLargestGroupsOverTimeAndOtherwiseBars() {
        ResultTable table{{"timestamp", "page", "rows"}, {}, 0};
        for (int page = 0; page < 12; ++page) {
            for (const Millis time : {kHour, Millis{0}}) table.rows.push_back({time, std::to_string(page), page});
        }
        QCOMPARE(measuresOf(table), std::vector<size_t>{2});
        const ChartData lines = chartOf(table, 2, false);
        QCOMPARE(lines.series.size(), kNumSeriesColors);
        QCOMPARE(lines.series.front().name, "11");
        QCOMPARE(lines.series.front().points.back().key, kHour);

        table.rows.push_back({5 * kHour, "11", 1});
        QVERIFY(std::isnan(chartOf(table, 2, false).series.front().points.at(2).value));

        const ChartData bars = chartOf({{"status", "rows"}, {{200, 9}, {404, Json()}}}, 1, false);
        QCOMPARE(bars.categories, (std::vector<QString>{"200", "404"}));
        QCOMPARE(bars.series.front().points.front().value, 9);
    }

    void spreadsEachSegmentOverItsDays() {
        SegmentTableEditor editor;
        const auto add = [&](Interval interval, int64_t numBytes, Usage usage) {
            editor.put({{{Name("Shop"), interval, Name("v1")}, numBytes}, usage});
        };
        add({0, 2 * kDay}, 100, Usage::kUsed);
        add({0, kDay}, 999, Usage::kOvershadowed);
        add({3 * kDay, 4 * kDay}, 8, Usage::kUsed);
        add(kEternity, 999, Usage::kUsed);
        const Volume volume = volumeOf({.segments = editor.publish(), .dataSources = {{.name = Name("Shop")}}});
        QCOMPARE(volume.bucket, kDay);
        QList<int64_t> sizes;
        for (const Series::Point& point : volume.chart.series.at(0).points) sizes << std::llround(point.value);
        QCOMPARE(sizes, QList<int64_t>({50, 50, 0, 8, 8}));
    }

    void startersQuoteTheirNames() {
        const DataSourceSummary dataSource{.name = Name("a\"{b}\\"), .span = {0, kHour}};
        for (const std::string_view type : kStarterTypes) {
            const std::string text = starterQuery(type, dataSource, {{"rows", "STRING"}, {"x\"y", "FLOAT"}});
            if (type == "SQL") {
                QVERIFY(text.find("FROM \"a\"\"{b}\\\"\n") != std::string::npos);
                continue;
            }
            const Json query = parseJson(text);
            QCOMPARE(query.text("dataSource"), dataSource.name.str());
            QVERIFY(parseInterval(query.list("intervals").front().asString()) == dataSource.span);
            if (type != "scan") QCOMPARE(query.list("aggregations").front().text("name"), "rows_");
        }
    }
};

}  // namespace henge

QTEST_MAIN(henge::TableTest)
#include "TableTest.moc"
