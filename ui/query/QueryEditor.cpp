#include "ui/query/QueryEditor.h"

#include "core/base/Text.h"
#include "core/operations/workbench/TypedQuery.h"
#include "ui/base/Wording.h"
#include "ui/query/CodeEditor.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

constexpr int kPauseMillis = 900;

QTextCursor cursorOver(const CodeEditor& code, std::string_view text, const TextSpan& span) {
    QTextCursor cursor(code.document());
    cursor.setPosition(static_cast<int>(javaLength(text.substr(0, span.start + span.length))));
    cursor.setPosition(static_cast<int>(javaLength(text.substr(0, span.start))), QTextCursor::KeepAnchor);
    return cursor;
}

}  // namespace

QueryEditor::QueryEditor() : code_(new CodeEditor("queryEditor")), fault_(makeParagraph({}, "alarm")) {
    code_->setAccessibleName("Query");
    fault_->setContentsMargins(10, 4, 6, 6);
    QVBoxLayout* column = makeColumn(0);
    column->addWidget(code_, 1);
    column->addWidget(fault_);
    setLayout(column);
    setFocusProxy(code_);
    fault_->hide();
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &QueryEditor::checkSyntax);
    connect(code_, &QPlainTextEdit::textChanged, this, &QueryEditor::takeEdit);
}

QString QueryEditor::text() const { return code_->toPlainText(); }

void QueryEditor::takeEdit() {
    // New colours count as a change too.
    if (std::exchange(seen_, text()) == seen_) return;
    syntaxJob_.cancel();
    fault_->hide();
    code_->underline({});
    code_->setSql(looksLikeSql(seen_.toStdString()));
    pause_.start(kPauseMillis);
}

void QueryEditor::checkSyntax() {
    const std::string typed = seen_.toStdString();
    syntaxJob_.start([typed](const std::stop_token&) { return attempt([&] { parseTypedQuery(typed); }); },
                     [this, typed](const Result<>& read) {
                         const std::optional<TextSpan> span = read ? std::nullopt : locateFault(typed, read.error());
                         if (!span) return;
                         code_->underline(cursorOver(*code_, typed, *span));
                         fault_->setText(toQt(read.error().message));
                         fault_->show();
                     });
}

void QueryEditor::pointAtFault(const std::string& failedText, const Error& error) {
    const std::optional<TextSpan> span = locateFault(failedText, error);
    if (!span || failedText != text().toStdString()) return;
    pause_.stop();
    fault_->hide();
    QTextCursor cursor = cursorOver(*code_, failedText, *span);
    code_->underline(cursor);
    cursor.clearSelection();
    code_->setTextCursor(cursor);
    code_->setFocus();
}

}  // namespace henge
