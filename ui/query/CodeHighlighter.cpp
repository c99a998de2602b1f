#include "ui/query/CodeHighlighter.h"

#include <QRegularExpression>
#include <array>
#include <utility>
#include "ui/theme/Theme.h"

namespace henge {

namespace {

constexpr int kInComment = 1;

// In both, the groups are a key or keyword, a string, a number or constant, a comment, and a comment that goes on.
constexpr const char* kJsonToken =
    R"re(("(?:[^"\\]++|\\.)*+"(?=\s*:))|("(?:[^"\\]++|\\.)*+"?)|(-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b))re"
    R"re(|(//.*|/\*.*?\*/)|(/\*.*))re";
constexpr const char* kSqlToken =
    R"re("[^"]*+"?|\b((?:all|and|as|asc|between|by|case|cast|cross|desc|distinct|else|end|exists|explain|filter|for)re"
    R"re(|from|full|group|having|in|inner|interval|is|join|left|like|limit|not|offset|on|or|order|outer|over|partition)re"
    R"re(|plan|right|select|set|then|timestamp|to|union|unnest|using|values|when|where|with))\b)re"
    R"re(|('[^']*+'?)|(\b\d[\d.]*|\b(?:true|false|null)\b)|(--.*|/\*.*?\*/)|(/\*.*))re";

}  // namespace

void CodeHighlighter::setSql(bool isSql) {
    if (std::exchange(isSql_, isSql) != isSql) rehighlight();
}

void CodeHighlighter::highlightBlock(const QString& line) {
    static const QRegularExpression json(kJsonToken);
    static const QRegularExpression sql(kSqlToken, QRegularExpression::CaseInsensitiveOption);
    const QColor faint = colorOf(ColorRole::kFaintText);
    const std::array colors{colorOf(ColorRole::kText),
                            colorOf(ColorRole::kAccent),
                            colorOf(ColorRole::kGood),
                            seriesColor(2),
                            faint,
                            faint};
    setCurrentBlockState(0);
    qsizetype start = 0;
    if (previousBlockState() == kInComment) {
        const qsizetype end = line.indexOf("*/");
        start = end < 0 ? line.size() : end + 2;
        setFormat(0, static_cast<int>(start), faint);
        if (end < 0) setCurrentBlockState(kInComment);
    }
    for (const QRegularExpressionMatch& match : (isSql_ ? sql : json).globalMatch(line, start)) {
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                  colors[match.lastCapturedIndex()]);
        if (match.lastCapturedIndex() + 1 == std::ssize(colors)) setCurrentBlockState(kInComment);
    }
}

}  // namespace henge
