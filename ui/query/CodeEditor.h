#pragma once

#include <QPlainTextEdit>

namespace henge {

class CodeHighlighter;

/// Shows JSON or SQL in colour and with line numbers, and keeps the indentation on a new line.
class CodeEditor final : public QPlainTextEdit {
public:
    explicit CodeEditor(const QString& name);

    /// Unlike `setPlainText`, this can be undone.
    void replaceText(const QString& text);
    void setSql(bool isSql);
    /// Marks the cursor's selection as a fault, in place of any other.
    void underline(const QTextCursor& fault);

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fitGutter();

    QWidget* gutter_;
    CodeHighlighter* highlighter_;
};

}  // namespace henge
