#include "ui/query/CodeEditor.h"

#include <QFontDatabase>
#include <QTextBlock>

#include <QPainter>
#include "ui/query/CodeHighlighter.h"
#include "ui/theme/Theme.h"

namespace henge {

CodeEditor::CodeEditor(const QString& name)
    : gutter_(new QWidget(this)), highlighter_(new CodeHighlighter(document())) {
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
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::fitGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void CodeEditor::replaceText(const QString& text) {
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    moveCursor(QTextCursor::Start);
}

void CodeEditor::setSql(bool isSql) { highlighter_->setSql(isSql); }

void CodeEditor::underline(const QTextCursor& fault) {
    QTextCharFormat format;
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    format.setUnderlineColor(colorOf(ColorRole::kBad));
    format.setBackground(colorOf(ColorRole::kBadSoft));
    setExtraSelections(fault.hasSelection() ? QList{QTextEdit::ExtraSelection{fault, format}}
                                            : QList<QTextEdit::ExtraSelection>());
}

void CodeEditor::fitGutter() {
    const int width = 6 + fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10)));
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, 0, width, viewport()->height());
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    fitGutter();
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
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

void CodeEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() != QEvent::StyleChange) return;
    highlighter_->rehighlight();
    if (!extraSelections().empty()) underline(extraSelections().front().cursor);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (isReadOnly() || event->key() != Qt::Key_Return) {
        QPlainTextEdit::keyPressEvent(event);
        return;
    }
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    qsizetype indent = 0;
    while (indent < before.size() && before[indent] == ' ') ++indent;
    if (before.endsWith('{') || before.endsWith('[') || before.endsWith('(')) indent += 2;
    insertPlainText('\n' + QString(indent, ' '));
    ensureCursorVisible();
}

}  // namespace henge
