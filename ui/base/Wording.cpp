#include "ui/base/Wording.h"

#include <QRegularExpression>
#include <cmath>

#include "core/base/Numbers.h"
#include "core/base/Units.h"
#include "ui/base/ShownZone.h"

namespace henge {

namespace {

constexpr QChar kZeroWidthSpace(0x200B);

}  // namespace

QString plainToolTip(const QString& text) {
    if (text.isEmpty()) return {};
    // Qt wraps rich text narrowly, which suits only long text.
    const QString shown = text.size() > 2000 ? text.left(2000) + "…" : text;
    const bool isLong = shown.size() > 110;
    return QString("<p style='white-space:%1'>%2</p>").arg(isLong ? "pre-wrap" : "pre", shown.toHtmlEscaped());
}

QString plainCaption(const QString& text) {
    return QString(text.size() > 48 ? text.left(47) + "…" : text).replace('&', "&&");
}

QString breakable(const QString& text, int maxUnbroken) {
    QString result;
    int numUnbroken = 0;
    for (const QChar letter : text) {
        result += letter;
        numUnbroken = letter.isSpace() ? 0 : numUnbroken + 1;
        if (letter == '_' || letter == '/' || (numUnbroken >= maxUnbroken && !letter.isHighSurrogate())) {
            result += kZeroWidthSpace;
            numUnbroken = 0;
        }
    }
    return result;
}

QString unbroken(QString text) { return text.remove(kZeroWidthSpace); }

QString sentence(std::string_view text) {
    return text.empty() || text.ends_with('.') || text.ends_with('?') ? toQt(text) : toQt(text) + '.';
}

QString clockText(Millis time) { return toQt(formatTime(floorMod(shownZone().toLocal(time), kDay))).mid(11, 8); }

QString spanText(const Interval& span) {
    if (span.contains(kEternity)) return "All time";
    return toQt(formatBriefTime(span.start) + " to " + formatBriefTime(span.end));
}

Result<int64_t> parseTypedSize(const QString& text) {
    static const QRegularExpression pattern(R"(^\s*(\d{1,6}(?:\.\d+)?)\s*([KMGT])(?:i?B)?\s*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = pattern.match(text);
    const int power = static_cast<int>(QString("KMGT").indexOf(match.captured(2).toUpper())) + 1;
    const int64_t numBytes = std::llround(std::ldexp(match.captured(1).toDouble(), 10 * power));
    if (numBytes > 0) return numBytes;
    return failed(ErrorCode::kInvalidInput, "Give a size above zero with its unit, such as 500 MiB or 20 GiB.");
}

QString percentText(double share) {
    if (share > 0 && share < 0.001) return "<0.1%";
    return QString::number(share * 100, 'f', share > 0 && share < 0.0995 ? 1 : 0) + '%';
}

}  // namespace henge
