#include "ui/query/JsonEditor.h"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <array>

#include "ui/theme/Theme.h"

namespace henge {

namespace {

class JsonHighlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& line) override {
        // The groups are a key, a string, a number or word, and a comment.
        static const QRegularExpression token(
            R"re(("(?:[^"\\]++|\\.)*+"(?=\s*:))|("(?:[^"\\]++|\\.)*+"?)|(-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b)|(//.*))re");
        const std::array colors{colorOf(ColorRole::kAccent), colorOf(ColorRole::kGood), seriesColor(2),
                                colorOf(ColorRole::kFaintText)};
        for (const QRegularExpressionMatch& match : token.globalMatch(line)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors[match.lastCapturedIndex() - 1]);
        }
    }
};

}  // namespace

JsonEditor::JsonEditor(const QString& name) : highlighter_(new JsonHighlighter(document())) {
    setObjectName(name);
    QFont fixed(
        {"Roboto Mono", "DejaVu Sans Mono", "Menlo", QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    // A dropped file is for the window to load.
    setAcceptDrops(false);
    document()->setDocumentMargin(10);
}

void JsonEditor::replaceText(const QString& text) {
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    moveCursor(QTextCursor::Start);
}

void JsonEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange) highlighter_->rehighlight();
}

void JsonEditor::keyPressEvent(QKeyEvent* event) {
    if (isReadOnly() || event->key() != Qt::Key_Return) {
        QPlainTextEdit::keyPressEvent(event);
        return;
    }
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    qsizetype indent = 0;
    while (indent < before.size() && before[indent] == ' ') ++indent;
    if (before.endsWith('{') || before.endsWith('[')) indent += 2;
    insertPlainText('\n' + QString(indent, ' '));
    ensureCursorVisible();
}

}  // namespace henge
