#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "core/base/Time.h"
#include "core/base/WorkMeter.h"
#include "core/model/Name.h"
#include "ui/theme/Theme.h"

namespace henge {

struct Cell {
    QString text;
    /// Sorts in place of the text.
    std::optional<double> number;
    /// The text itself if empty.
    QString toolTip;
    /// A state gets a dot before its text, or colours the bar.
    Tone tone = Tone::kPlain;
    /// From 0 to 1.
    std::optional<double> bar;
    /// If set, the text is these names, and each is a link.
    std::vector<Name> servers;
};

struct TableColumn {
    enum class Kind : uint8_t {
        kText,
        kNumber,
        kBar,
        /// When something happened. The title gets the name of the zone on show.
        kClock,
        /// Takes the spare width, and gives it up first. An id is cut in the middle, and prose at its end.
        kWideId,
        kWideProse,
    };

    QString title;
    Kind kind = Kind::kText;

    bool isWide() const { return kind == Kind::kWideId || kind == Kind::kWideProse; }
    bool operator==(const TableColumn&) const = default;
};

inline constexpr const char* kServerSeparator = ", ";

/// A dash, with the reason in its tooltip.
Cell blankCell(const QString& reason = {});
Cell textCell(std::string_view text, Tone tone = Tone::kPlain);
Cell countCell(int64_t count);
/// A negative size is unknown.
Cell bytesCell(int64_t numBytes);
Cell shareCell(int64_t part, int64_t whole);
/// As a share, but coloured when nearly full.
Cell fillCell(int64_t numBytes, int64_t maxBytes);
Cell clockCell(Millis time);
Cell durationCell(double millis);
Cell memoryReadsCell(const QueryReads& reads);
Cell diskReadsCell(const QueryReads& reads);
Cell serversCell(std::vector<Name> servers);

}  // namespace henge
