#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

namespace henge {

enum class Theme : uint8_t { kLight, kDark };

enum class ColorRole : uint8_t {
    kWindow,
    kSidebar,
    kSurface,
    kStripe,
    kHover,
    kSelection,
    kBorder,
    kStrongBorder,
    kText,
    kMutedText,
    kFaintText,
    kAccent,
    kAccentHover,
    kAccentSoft,
    kOnAccent,
    kGood,
    kWarning,
    kWarningSoft,
    kBad,
    kBadSoft,
};

/// What a piece of text says about state. Colour is never the only sign of it.
enum class Tone : uint8_t { kPlain, kMuted, kGood, kBusy, kWarning, kBad };

inline constexpr size_t kNumSeriesColors = 8;

/// Sets the application's style, font, palette and stylesheet. Widgets that keep a colour renew it on PaletteChange.
void applyTheme(Theme theme);
Theme currentTheme();

QColor colorOf(ColorRole role);
ColorRole roleOf(Tone tone);
QColor seriesColor(size_t index);

/// A line icon of resources/icons. It takes its colour as it is painted, so it follows the theme.
QIcon themedIcon(const QString& name, ColorRole role = ColorRole::kMutedText);
QIcon toneIcon(Tone tone);

}  // namespace henge
