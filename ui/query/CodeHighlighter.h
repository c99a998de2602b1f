#pragma once

#include <QSyntaxHighlighter>

namespace henge {

/// Colours JSON, or Druid's SQL.
class CodeHighlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    void setSql(bool isSql);

private:
    void highlightBlock(const QString& line) override;

    bool isSql_ = false;
};

}  // namespace henge
