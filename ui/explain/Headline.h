#pragma once

#include <optional>

#include "ui/widgets/Controls.h"

namespace henge {

/// The card that opens a report: the answer in a few words, and what it is about. A picture goes into `body`.
class Headline final : public QFrame {
public:
    Headline(std::optional<bool> isHealthy, const QString& answer, const QString& subject);

    void addTool(QWidget* tool) { heading_->addWidget(tool); }
    QVBoxLayout& body() const { return *body_; }

private:
    QHBoxLayout* heading_ = makeRow(kGap);
    QVBoxLayout* body_ = makeColumn(10);
};

inline constexpr const char* kNotAllChecked = "No fault found, but not all could be checked";

/// Unknown is a warning.
Tone healthTone(std::optional<bool> isHealthy);

}  // namespace henge
