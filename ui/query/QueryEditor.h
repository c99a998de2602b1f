#pragma once

#include <QTimer>
#include <QWidget>
#include "core/base/Result.h"
#include "ui/base/Job.h"
class QLabel;

namespace henge {

class CodeEditor;

/// Takes JSON or SQL, and underlines a fault: one of JSON's syntax as the user types, and any other when told of it.
class QueryEditor final : public QWidget {
public:
    QueryEditor();

    CodeEditor& code() const { return *code_; }
    QString text() const;

    /// Puts the cursor there too. It does nothing if the text has changed since, or the error names no place.
    void pointAtFault(const std::string& failedText, const Error& error);

private:
    void takeEdit();
    void checkSyntax();

    CodeEditor* code_;
    QLabel* fault_;
    QTimer pause_;
    QString seen_;
    Job syntaxJob_;
};

}  // namespace henge
