#include "ui/connect/AddressForm.h"

#include <QAction>
#include <QButtonGroup>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QPainter>
#include <QStackedWidget>
#include "core/operations/profiles/ProfileStore.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

bool isSecret(std::string ClusterAddress::* member) {
    return std::ranges::count(kAddressSecrets, member, &AddressSecret::value) > 0;
}

QLayout* labelled(const QString& name, QWidget* field) {
    QVBoxLayout* column = makeColumn(4);
    column->addWidget(makeLabel(name, "strong"));
    column->addWidget(field);
    return column;
}

}  // namespace

QIcon profileIcon(std::string_view color) {
    // In the order of kProfileColors. Each stands out in both themes.
    constexpr std::array<QRgb, kProfileColors.size()> kShades{0x3b82f6, 0x22a559, 0xe0b400,
                                                              0xf07c1a, 0xe5484d, 0x9b5de5};
    const size_t index = std::ranges::find(kProfileColors, color) - kProfileColors.begin();
    QPixmap dot(64, 64);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(kShades[index % kShades.size()]));
    painter.drawEllipse(dot.rect().adjusted(4, 4, -4, -4));
    painter.end();
    return dot;
}

AddressForm::AddressForm(std::function<void()> onEdit)
    : onEdit_(std::move(onEdit)),
      tabs_(new QButtonGroup(this)),
      sections_(new QStackedWidget),
      color_(makePicker("Colour", 8)) {
    QGridLayout* section = addSection(
        "Address", "Give ZooKeeper's address, or a URL where only a Router or a Coordinator can be reached.");
    setFocusProxy(addField(section, "ZooKeeper address", &ClusterAddress::zooKeeper, "zk1:2181,zk2:2181/chroot"));
    addField(section, "Base path", &ClusterAddress::basePath, "druid.zk.paths.base");
    addField(section, "Or a URL", &ClusterAddress::url, "https://router:9088");

    section = addSection("Login", "A profile's passwords go to the system keyring, never into its file.");
    addField(section, "Druid user", &ClusterAddress::user, "For Basic auth");
    addField(section, "Druid password", &ClusterAddress::password);
    addField(section, "ZooKeeper user", &ClusterAddress::zooKeeperUser, "For digest auth");
    addField(section, "ZooKeeper password", &ClusterAddress::zooKeeperPassword);

    section = addSection("TLS", "Files are in PEM. They are for Druid's HTTPS ports, not for ZooKeeper.");
    addBrowseButton(addField(section, "Certificate authority", &ClusterAddress::authorityFile, "The system's"));
    addBrowseButton(addField(section, "Client certificate", &ClusterAddress::certificateFile, "None"));
    addBrowseButton(addField(section, "Client key", &ClusterAddress::keyFile, "In the certificate's file"));
    addField(section, "Key passphrase", &ClusterAddress::keyPassword);

    section = addSection("Network",
                         "The proxy carries HTTP but not ZooKeeper, so use it with a URL. A mapping, FROM=TO, says "
                         "where to connect in place of an advertised address; put commas between several.");
    addField(section, "SOCKS proxy", &ClusterAddress::socksProxy, "localhost:1080");
    addField(section, "Address mappings", &ClusterAddress::mappings, "data1:8083=localhost:18083");

    QHBoxLayout* tabRow = makeRow(2);
    for (QAbstractButton* tab : tabs_->buttons()) tabRow->addWidget(tab);
    tabRow->addStretch();
    connect(tabs_, &QButtonGroup::idClicked, sections_, &QStackedWidget::setCurrentIndex);
    tabs_->button(0)->setChecked(true);

    auto* label = new QGridLayout;
    addField(label, "Save as a profile", &ClusterAddress::profileName, "A name, or none to connect once");
    for (const std::string_view color : kProfileColors) color_->addItem(profileIcon(color), toQt(color));
    label->addLayout(labelled("Colour", color_), 0, 1);

    QVBoxLayout* column = makeColumn(8);
    setLayout(column);
    column->addLayout(tabRow);
    column->addWidget(sections_);
    column->addWidget(makeDivider());
    column->addLayout(label);
}

QGridLayout* AddressForm::addSection(const QString& title, const QString& note) {
    QPushButton* tab = makeButton(title, {}, "quiet");
    tab->setCheckable(true);
    tab->setAutoDefault(false);
    tabs_->addButton(tab, sections_->count());
    auto* grid = new QGridLayout;
    QVBoxLayout* column = makeColumn(8);
    column->addLayout(grid);
    column->addWidget(makeParagraph(note, "muted"));
    column->addStretch();
    sections_->addWidget(wrapLayout(column));
    return grid;
}

QLineEdit* AddressForm::addField(QGridLayout* section, const QString& name, Member member, const QString& example) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    if (isSecret(member)) field->setEchoMode(QLineEdit::Password);
    connect(field, &QLineEdit::textEdited, this, onEdit_);
    const int place = section->count();
    section->addLayout(labelled(name, field), place / 2, place % 2);
    for (const int column : {0, 1}) section->setColumnStretch(column, 1);
    fields_.emplace_back(member, field);
    return field;
}

void AddressForm::addBrowseButton(QLineEdit* field) {
    QAction* browse = field->addAction(themedIcon("folder"), QLineEdit::TrailingPosition);
    browse->setToolTip("Choose a file");
    connect(browse, &QAction::triggered, this, [this, field] {
        auto* dialog = new QFileDialog(this, field->accessibleName());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
        dialog->open();
    });
}

QLineEdit* AddressForm::fieldOf(Member member) const {
    return std::ranges::find(fields_, member, &std::pair<Member, QLineEdit*>::first)->second;
}

ClusterAddress AddressForm::address() const {
    ClusterAddress address{.profileColor = color_->currentText().toStdString()};
    for (const auto& [member, field] : fields_)
        address.*member = (isSecret(member) ? field->text() : field->text().trimmed()).toStdString();
    for (const AddressSecret& secret : kAddressSecrets) {
        if ((address.*secret.owner).empty()) (address.*secret.value).clear();
    }
    if (!address.url.empty()) address.basePath = ClusterAddress().basePath;
    return address;
}

void AddressForm::setAddress(const ClusterAddress& address) {
    for (const auto& [member, field] : fields_) field->setText(toQt(address.*member));
    color_->setCurrentIndex(std::max(color_->findText(toQt(address.profileColor)), 0));
}

bool AddressForm::askForPassword() {
    const ClusterAddress given = withEnvironmentSecrets(address());
    const auto* missing = std::ranges::find_if(kAddressSecrets, [&](const AddressSecret& secret) {
        return secret.isRequired && !(given.*secret.owner).empty() && (given.*secret.value).empty();
    });
    if (missing == kAddressSecrets.end()) return false;
    QLineEdit* field = fieldOf(missing->value);
    tabs_->button(sections_->indexOf(field->parentWidget()))->click();
    field->setFocus();
    return true;
}

}  // namespace henge
