#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "core/base/Time.h"
#include "ui/theme/Theme.h"

namespace henge {

enum class Unit : uint8_t { kNumber, kCount, kBytes, kMillis, kShare };

struct Series {
    enum class Style : uint8_t { kLine, kSteps, kDots };
    struct Point {
        /// A time, or a position in `ChartData::categories`.
        Millis key;
        /// NaN leaves a gap.
        double value;
    };

    QString name;
    Style style = Style::kLine;
    /// In order of key.
    std::vector<Point> points;
    /// For a series that is a state, such as failures.
    std::optional<Tone> tone;
};

struct ChartData {
    struct Level {
        QString name;
        double value;
    };

    Unit unit = Unit::kNumber;
    std::vector<Series> series;
    /// If set, the first series is drawn as bars with these names. Otherwise the chart runs over time.
    std::vector<QString> categories;
    /// Dashed lines across the chart.
    std::vector<Level> levels;
    /// The time axis; unset, it fits the points.
    std::optional<Interval> span;
    /// Its times are those of rows or segments, and so in UTC whatever zone is on show.
    bool isDataTime = false;
    /// A line down the chart.
    std::optional<Millis> moment;
};

/// From `since` until now, and no less than 20 seconds, so that a young chart does not race.
inline Interval spanUntilNow(Millis since, Millis end = now()) { return {std::min(since, end - 20 * kSecond), end}; }

}  // namespace henge
