#pragma once

#include <QWidget>

#include "ui/widgets/Controls.h"

namespace henge {

/// A message in the flow of a page. Hidden until it has something to say.
class Banner final : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& name);

    void showMessage(Tone tone, const QString& text);
    QString text() const { return text_->text(); }
    void addTool(QWidget* tool);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* row_ = makeRow(10);
    IconView* icon_ = new IconView(18);
    QLabel* text_ = makeParagraph();
    Tone tone_ = Tone::kPlain;
};

}  // namespace henge
