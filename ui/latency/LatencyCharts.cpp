#include "ui/latency/LatencyCharts.h"

#include <cmath>
#include <map>
#include <span>
#include "ui/base/Wording.h"

namespace henge {

namespace {

/// As many as there are colours.
constexpr size_t kMaxSeries = 8;

template <class ValueOf>
Series seriesOf(QString name, const LatencyReport& report, const LatencyLine& line, ValueOf valueOf) {
    Series series{std::move(name)};
    for (const LatencyPoint& point : line.points) {
        const std::optional<double> value = valueOf(point.figures);
        if (!value) continue;
        const Millis middle = point.start + report.step / 2;
        if (!series.points.empty() && series.points.back().key < middle - report.step)
            series.points.push_back({middle - report.step, NAN});
        series.points.push_back({middle, *value});
    }
    return series;
}

Series timeSeries(QString name, const LatencyReport& report, const LatencyLine& line, Percentile percentile) {
    return seriesOf(std::move(name), report, line, [&](const LatencyFigures& figures) {
        return figures.numQueries > 0 ? std::optional(figures.*percentile) : std::nullopt;
    });
}

/// In order of name, so that a line keeps its colour as the ranks change.
template <class Weight>
std::vector<const LatencyLine*> heaviest(const std::vector<LatencyLine>& lines, Weight weightOf) {
    std::vector<const LatencyLine*> chosen;
    chosen.reserve(lines.size());
    for (const LatencyLine& line : lines) chosen.push_back(&line);
    std::ranges::sort(chosen, std::greater(), [&](const LatencyLine* line) { return weightOf(line->overall); });
    chosen.resize(std::min(chosen.size(), kMaxSeries));
    std::ranges::sort(chosen, {}, [](const LatencyLine* line) { return nameOf(*line); });
    return chosen;
}

}  // namespace

QString nameOf(const LatencyLine& line) { return line.name.empty() ? "All" : toQt(line.name); }

ChartData percentilesChart(const LatencyReport& report, const LatencyLine& line) {
    return {.unit = Unit::kMillis,
            .series = {timeSeries("p50", report, line, &LatencyFigures::p50),
                       timeSeries("p95", report, line, &LatencyFigures::p95),
                       timeSeries("p99", report, line, &LatencyFigures::p99)},
            .span = report.span};
}

ChartData comparisonChart(const LatencyReport& report, const std::vector<LatencyLine>& lines, Percentile percentile) {
    ChartData data{.unit = Unit::kMillis, .span = report.span};
    for (const LatencyLine* line :
         heaviest(lines, [&](const LatencyFigures& figures) { return figures.*percentile; })) {
        const char* suffix = line->vantage == report.total.vantage ? ""
                             : line->vantage == Vantage::kPart     ? " (parts)"
                                                                   : " (forwarded)";
        data.series.push_back(timeSeries(nameOf(*line) + suffix, report, *line, percentile));
    }
    return data;
}

ChartData hitRatesChart(const LatencyReport& report, const std::vector<LatencyLine>& lines) {
    ChartData data{.unit = Unit::kShare, .span = report.span};
    for (const LatencyLine* line :
         heaviest(lines, [](const LatencyFigures& figures) { return figures.numHits + figures.numMisses; })) {
        Series series = seriesOf(nameOf(*line), report, *line, std::mem_fn(&LatencyFigures::hitRate));
        // Druid reports lookups once a minute by default, so a step without any is no gap.
        std::erase_if(series.points, [](const Series::Point& point) { return std::isnan(point.value); });
        if (!series.points.empty()) data.series.push_back(std::move(series));
    }
    return data;
}

ChartData loadsChart(const LatencyReport& report, const ClusterSnapshot& snapshot) {
    ChartData data{.unit = Unit::kCount, .span = report.span};
    for (const auto& [name, kind] :
         {std::pair{"Loaded", Activity::Kind::kLoaded}, {"Dropped", Activity::Kind::kDropped}}) {
        std::map<Millis, double> counts;
        for (const Activity& activity : *snapshot.activity) {
            if (activity.kind != kind || !report.span.contains({activity.time, activity.time + 1})) continue;
            const Millis start = activity.time - (activity.time - report.span.start) % report.step;
            ++counts[start];
            counts.try_emplace(start + report.step);
        }
        Series& series = data.series.emplace_back(Series{name, Series::Style::kSteps});
        if (!counts.empty()) series.points.push_back({counts.begin()->first, 0});
        for (const auto& [start, count] : counts) series.points.push_back({start, count});
    }
    Series waiting{"Waiting to load", Series::Style::kSteps};
    for (const LoadSample& sample : *snapshot.samples) {
        if (sample.time >= report.span.end) break;
        if (sample.time <= report.span.start) waiting.points.clear();
        waiting.points.push_back({std::max(sample.time, report.span.start), static_cast<double>(sample.numToLoad)});
    }
    if (snapshot.loadQueues.hasData()) data.series.push_back(std::move(waiting));
    return data;
}

}  // namespace henge
