#include "ui/query/ResultChart.h"

#include <QStringList>
#include <cmath>
#include <map>

#include "ui/base/Wording.h"

namespace henge {

namespace {

using Row = std::vector<Json>;

constexpr size_t kMaxBars = 40;

double numberOf(const Json& value) { return value.isNumber() ? value.asDouble() : std::nan(""); }

/// JSON has no such numbers, so Druid writes them as text.
bool isText(const Json& value) {
    return value.isString() && value != "NaN" && value != "Infinity" && value != "-Infinity";
}

/// The text columns, or else the first number that is not the measure: a numeric dimension.
std::vector<size_t> labelColumnsOf(const ResultTable& table, size_t measure, bool isOverTime) {
    std::vector<size_t> labels;
    for (size_t column = 0; column < table.columns.size(); ++column) {
        if (column != measure && std::ranges::any_of(table.rows, [&](const Row& row) { return isText(row[column]); }))
            labels.push_back(column);
    }
    if (labels.empty() && !isOverTime && !table.timeColumn && measure != 0) labels.push_back(0);
    return labels;
}

QString labelOf(const Row& row, const std::vector<size_t>& columns, const QString& fallback) {
    QStringList parts;
    for (const size_t column : columns) parts << valueText(row[column]);
    return parts.empty() ? fallback : parts.join(" · ");
}

/// Breaks the line wherever buckets are missing. Months and daylight saving make their lengths differ a little.
std::vector<Series::Point> withGaps(const std::vector<Series::Point>& points) {
    Millis step = kEternity.end;
    for (size_t index = 1; index < points.size(); ++index) {
        if (const Millis distance = points[index].key - points[index - 1].key; distance > 0)
            step = std::min(step, distance);
    }
    std::vector<Series::Point> result;
    for (const Series::Point& point : points) {
        if (!result.empty() && point.key - result.back().key > step + step / 2)
            result.push_back({result.back().key + step, std::nan("")});
        result.push_back(point);
    }
    return result;
}

bool runsOverTime(const ResultTable& table) {
    if (!table.timeColumn) return false;
    const size_t time = *table.timeColumn;
    return std::ranges::any_of(
        table.rows, [&](const Row& row) { return row[time].isInteger() && row[time] != table.rows.front()[time]; });
}

}  // namespace

QString valueText(const Json& value) {
    if (value == "") return "(empty)";
    return toQt(value.isString() ? value.asString() : value.dump());
}

std::vector<size_t> measuresOf(const ResultTable& table) {
    std::vector<size_t> measures;
    for (size_t column = 0; column < table.columns.size(); ++column) {
        if (column != table.timeColumn &&
            std::ranges::any_of(table.rows, [&](const Row& row) { return row[column].isNumber(); }))
            measures.push_back(column);
    }
    return measures;
}

ChartData chartOf(const ResultTable& table, size_t measure, bool isRawRows) {
    const QString name = toQt(table.columns[measure]);
    const bool isOverTime = runsOverTime(table);
    const std::vector<size_t> labels = isRawRows ? std::vector<size_t>() : labelColumnsOf(table, measure, isOverTime);
    ChartData data{.isDataTime = true};
    if (!isOverTime) {
        data.series.push_back({name});
        for (size_t row = 0; row < std::min(table.rows.size(), kMaxBars); ++row) {
            data.categories.push_back(
                labelOf(table.rows[row], labels, table.rows.size() == 1 ? name : QString("Row %1").arg(row + 1)));
            const double value = numberOf(table.rows[row][measure]);
            data.series.front().points.push_back({static_cast<Millis>(row), std::isnan(value) ? 0 : value});
        }
        return data;
    }

    struct Group {
        double weight = 0;
        std::vector<Series::Point> points;
    };
    std::map<QString, Group> groupsByLabel;
    for (const Row& row : table.rows) {
        if (!row[*table.timeColumn].isInteger()) continue;
        Group& group = groupsByLabel[labelOf(row, labels, name)];
        const double value = numberOf(row[measure]);
        group.points.push_back({row[*table.timeColumn].asInteger(), value});
        if (!std::isnan(value)) group.weight += std::abs(value);
    }
    std::vector<std::pair<QString, Group>> groups(std::make_move_iterator(groupsByLabel.begin()),
                                                  std::make_move_iterator(groupsByLabel.end()));
    std::ranges::stable_sort(groups, std::greater(), [](const auto& entry) { return entry.second.weight; });
    groups.resize(std::min(groups.size(), kNumSeriesColors));
    for (auto& [label, group] : groups) {
        std::ranges::stable_sort(group.points, {}, &Series::Point::key);
        data.series.push_back({label, isRawRows ? Series::Style::kDots : Series::Style::kLine,
                               isRawRows ? group.points : withGaps(group.points)});
    }
    return data;
}

}  // namespace henge
