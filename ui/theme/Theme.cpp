#include "ui/theme/Theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>
#include <array>

// The macro must stand outside any namespace.
static void loadResources() { Q_INIT_RESOURCE(henge); }

namespace henge {

namespace {

struct NamedColor {
    const char* name;
    QRgb light;
    QRgb dark;
};

// In the order of ColorRole.
constexpr std::array<NamedColor, 20> kColors{{
    {"window", 0xF7F8FA, 0x14171D},      {"sidebar", 0xF0F2F6, 0x101318},      {"surface", 0xFFFFFF, 0x1B1F27},
    {"stripe", 0xFAFBFC, 0x1E222B},      {"hover", 0xE9ECF2, 0x252B36},        {"selection", 0xE0E7FB, 0x263252},
    {"border", 0xE3E6EC, 0x292F3A},      {"strongBorder", 0xCED3DD, 0x3A4251}, {"text", 0x1C2333, 0xE3E7EE},
    {"mutedText", 0x626C80, 0x98A2B3},   {"faintText", 0xA0A8B7, 0x606A7B},    {"accent", 0x3559D1, 0x86A2FF},
    {"accentHover", 0x2C4BB5, 0x9DB4FF}, {"accentSoft", 0xECF0FD, 0x1C2540},   {"onAccent", 0xFFFFFF, 0x0F1526},
    {"good", 0x1C8A57, 0x4FC48D},        {"warning", 0xA86600, 0xEDB44F},      {"warningSoft", 0xFDF4E0, 0x322916},
    {"bad", 0xCB3340, 0xFF8087},         {"badSoft", 0xFDECED, 0x381E23},
}};

// No red or amber: those are for state.
constexpr std::array<QRgb, kNumSeriesColors> kLightSeries{0x4468DE, 0x12998F, 0x9257D1, 0x6C9A1F,
                                                          0xC94F9B, 0x2A9FD8, 0x8C6D4F, 0x69758C};
constexpr std::array<QRgb, kNumSeriesColors> kDarkSeries{0x7C9AFF, 0x3FC9BC, 0xBC8FF2, 0xA3CC5A,
                                                         0xEE8AC6, 0x6CCBF5, 0xC4A383, 0x9BA6BA};

// The icons are drawn in this grey, which the stylesheet can use as it is in both themes.
constexpr const char* kIconInk = "#858e9e";

Theme appliedTheme = Theme::kLight;

QByteArray readResource(const QString& path) {
    loadResources();
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class TintedIconEngine final : public QIconEngine {
public:
    TintedIconEngine(QByteArray svg, ColorRole role) : svg_(std::move(svg)), role_(role) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
        const ColorRole enabledRole = state == QIcon::On ? ColorRole::kAccent : role_;
        const QColor ink = colorOf(mode == QIcon::Disabled ? ColorRole::kFaintText : enabledRole);
        // Square and at the left, so that a wide icon size puts a gap before a button's text.
        const int side = std::min(area.width(), area.height());
        QSvgRenderer(QByteArray(svg_).replace(kIconInk, ink.name().toLatin1()))
            .render(painter, QRect(area.left(), area.top() + (area.height() - side) / 2, side, side));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    QIconEngine* clone() const override { return new TintedIconEngine(svg_, role_); }

private:
    QByteArray svg_;
    ColorRole role_;
};

QPalette makePalette() {
    using enum ColorRole;
    QPalette palette(colorOf(kSurface), colorOf(kWindow));
    for (const auto& [target, role] :
         std::initializer_list<std::pair<QPalette::ColorRole, ColorRole>>{{QPalette::Base, kSurface},
                                                                          {QPalette::AlternateBase, kStripe},
                                                                          {QPalette::WindowText, kText},
                                                                          {QPalette::Text, kText},
                                                                          {QPalette::ButtonText, kText},
                                                                          {QPalette::PlaceholderText, kFaintText},
                                                                          {QPalette::Highlight, kSelection},
                                                                          {QPalette::HighlightedText, kText},
                                                                          {QPalette::Link, kAccent},
                                                                          {QPalette::ToolTipBase, kSurface},
                                                                          {QPalette::ToolTipText, kText}}) {
        palette.setColor(target, colorOf(role));
    }
    for (const auto target : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, target, colorOf(kFaintText));
    }
    return palette;
}

}  // namespace

void applyTheme(Theme theme) {
    appliedTheme = theme;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QFont font = QApplication::font();
        font.setFamilies({"Roboto", font.family()});
        font.setPointSize(10);
        QApplication::setFont(font);
        QApplication::setWindowIcon(themedIcon("henge"));
    }
    QString styleSheet = readResource(":/theme.qss");
    for (size_t index = 0; index < kColors.size(); ++index) {
        styleSheet.replace(QString("${%1}").arg(kColors[index].name), colorOf(static_cast<ColorRole>(index)).name());
    }
    QApplication::setPalette(makePalette());
    qApp->setStyleSheet(styleSheet);
}

Theme currentTheme() { return appliedTheme; }

QColor colorOf(ColorRole role) {
    const NamedColor& color = kColors[static_cast<size_t>(role)];
    return appliedTheme == Theme::kDark ? color.dark : color.light;
}

ColorRole roleOf(Tone tone) {
    using enum ColorRole;
    return std::array{kText, kMutedText, kGood, kAccent, kWarning, kBad}[static_cast<size_t>(tone)];
}

QColor seriesColor(size_t index) {
    return (appliedTheme == Theme::kDark ? kDarkSeries : kLightSeries)[index % kNumSeriesColors];
}

QIcon themedIcon(const QString& name, ColorRole role) {
    return QIcon(new TintedIconEngine(readResource(":/icons/" + name + ".svg"), role));
}

QIcon toneIcon(Tone tone) {
    return themedIcon(std::array{"info", "info", "good", "waiting", "warning", "bad"}[static_cast<size_t>(tone)],
                      roleOf(tone));
}

}  // namespace henge
