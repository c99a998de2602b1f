#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace henge {

/// Shows JSON in colour and with line numbers, and keeps the indentation on a new line.
class JsonEditor final : public QPlainTextEdit {
public:
    explicit JsonEditor(const QString& name);

    /// Unlike `setPlainText`, this can be undone.
    void replaceText(const QString& text);

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fitGutter();

    QWidget* gutter_;
    QSyntaxHighlighter* highlighter_;
};

}  // namespace henge
