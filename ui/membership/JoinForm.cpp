#include "ui/membership/JoinForm.h"

#include <QGridLayout>
#include <QLineEdit>
#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

JoinForm::JoinForm(const MemberTerms& terms)
    : grid_(new QGridLayout(this)),
      host_(addField("Address", 5)),
      port_(addField("Port", 2)),
      tier_(addField("Tier", 5)),
      size_(addField("Cache size", 3)) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(kGap);
    grid_->setVerticalSpacing(4);
    if (!terms.host.empty()) suggest(terms);
}

QLineEdit* JoinForm::addField(const QString& name, int stretch) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    connect(field, &QLineEdit::textEdited, this, &JoinForm::changed);
    const int column = grid_->count() / 2;
    grid_->addWidget(makeLabel(name, "strong"), 0, column);
    grid_->addWidget(field, 1, column);
    grid_->setColumnStretch(column, stretch);
    return field;
}

void JoinForm::suggest(const MemberTerms& terms) {
    suggestedBytes_ = terms.maxBytes;
    for (const auto& [field, text] : {std::pair{host_, toQt(terms.host)},
                                      {port_, QString::number(terms.port)},
                                      {tier_, toQt(terms.tier.str())},
                                      {size_, toQt(formatBytes(terms.maxBytes))}}) {
        field->setPlaceholderText(text);
        if (field->isModified() || field->text() == text) continue;
        field->setText(text);
        field->setCursorPosition(0);
    }
}

Result<MemberTerms> JoinForm::terms() const {
    MemberTerms terms{.host = host_->text().trimmed().remove('[').remove(']').toStdString(),
                      .port = port_->text().toUShort(),
                      .tier = Name(tier_->text().trimmed().toStdString())};
    if (terms.port == 0 && !port_->text().trimmed().isEmpty())
        return failed(ErrorCode::kInvalidInput, "Give a port from 1 to 65535.");
    if (size_->text().trimmed().isEmpty()) return terms;
    const Result<int64_t> maxBytes = size_->isModified() ? parseTypedSize(size_->text()) : suggestedBytes_;
    return maxBytes.map([&](int64_t numBytes) {
        terms.maxBytes = numBytes;
        return terms;
    });
}

}  // namespace henge
