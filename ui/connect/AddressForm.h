#pragma once

#include <QWidget>
#include <functional>
#include <vector>
#include "core/client/ClusterAddress.h"

class QButtonGroup;
class QComboBox;
class QGridLayout;
class QLineEdit;
class QStackedWidget;

namespace henge {

/// A dot in the colour of that name.
QIcon profileIcon(std::string_view color);

/// Every part of a ClusterAddress, in sections.
class AddressForm final : public QWidget {
public:
    /// `onEdit` follows each change by the user.
    explicit AddressForm(std::function<void()> onEdit);

    /// Without the secrets that it has no use for.
    ClusterAddress address() const;
    void setAddress(const ClusterAddress& address);

    /// Shows the first password that is needed and empty. False if there is none.
    bool askForPassword();

private:
    using Member = std::string ClusterAddress::*;

    QGridLayout* addSection(const QString& title, const QString& note);
    /// Fields fill a section two to a row.
    QLineEdit* addField(QGridLayout* section, const QString& name, Member member, const QString& example = {});
    void addBrowseButton(QLineEdit* field);
    QLineEdit* fieldOf(Member member) const;

    std::function<void()> onEdit_;
    QButtonGroup* tabs_;
    QStackedWidget* sections_;
    QComboBox* color_;
    std::vector<std::pair<Member, QLineEdit*>> fields_;
};

}  // namespace henge
