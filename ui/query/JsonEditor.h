#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace henge {

/// Shows JSON in colour, and keeps the indentation on a new line.
class JsonEditor final : public QPlainTextEdit {
public:
    explicit JsonEditor(const QString& name);

    /// Unlike `setPlainText`, this can be undone.
    void replaceText(const QString& text);

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QSyntaxHighlighter* highlighter_;
};

}  // namespace henge
