#include "ui/query/JsonEditor.h"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <array>

#include <QPainter>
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

JsonEditor::JsonEditor(const QString& name)
    : gutter_(new QWidget(this)), highlighter_(new JsonHighlighter(document())) {
    setObjectName(name);
    QFont fixed(
        {"Roboto Mono", "DejaVu Sans Mono", "Menlo", QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);
    setTabChangesFocus(true);
    // A dropped file is for the window to load.
    setAcceptDrops(false);
    document()->setDocumentMargin(10);

    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &JsonEditor::fitGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void JsonEditor::replaceText(const QString& text) {
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    moveCursor(QTextCursor::Start);
}

void JsonEditor::fitGutter() {
    const int width = 6 + fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10)));
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, 0, width, viewport()->height());
}

void JsonEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    fitGutter();
}

bool JsonEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched != gutter_ || event->type() != QEvent::Paint) return QPlainTextEdit::eventFilter(watched, event);
    QPainter painter(gutter_);
    painter.setFont(font());
    painter.setPen(colorOf(ColorRole::kFaintText));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > gutter_->height()) break;
        painter.drawText(QRectF(0, line.top(), gutter_->width(), line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
    return true;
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
