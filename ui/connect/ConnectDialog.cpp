#include "ui/connect/ConnectDialog.h"

#include <QComboBox>
#include <QDialog>
#include <QSettings>
#include "core/client/ClusterRoute.h"
#include "core/operations/profiles/ConnectionTrial.h"
#include "core/operations/profiles/ProfileStore.h"
#include "ui/base/Commands.h"
#include "ui/base/Page.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/connect/AddressForm.h"
#include "ui/connect/Keyring.h"
#include "ui/widgets/Banner.h"

namespace henge {

namespace {

using Profiles = std::vector<ClusterAddress>;

/// Two of them are older than the table of settings.
QString settingsKeyOf(const AddressSetting& setting) {
    if (setting.value == &ClusterAddress::zooKeeper) return "zooKeeper";
    return setting.value == &ClusterAddress::basePath ? "basePath" : QString("connection/") + setting.name;
}

ClusterAddress lastAddress() {
    const QSettings settings;
    ClusterAddress address{.profileName = settings.value("connection/profile").toString().toStdString()};
    for (const AddressSetting& each : kAddressSettings)
        address.*each.value = settings.value(settingsKeyOf(each), toQt(address.*each.value)).toString().toStdString();
    return address;
}

void switchTo(const PageContext& context, const ClusterAddress& address) {
    Sources* sources = &context.sources;
    if (sources->isJoined() && keyOf(address).value_or("") == keyOf(sources->member()->cluster()).value_or(""))
        return sources->showCluster();
    emit context.commands.leaveWanted("connect", [sources, address] {
        if (sources->connectTo(address)) rememberCluster(address);
    });
}

QLayout* makeFindingRow(const TrialFinding& finding) {
    const Tone tone = finding.reach == TrialFinding::Reach::kReached ? Tone::kGood : Tone::kWarning;
    const bool isTried = finding.reach != TrialFinding::Reach::kNotTried;
    QLabel* part = makeLabel(toQt(finding.part), "strong");
    part->setFixedWidth(part->fontMetrics().height() * 7);
    QVBoxLayout* words = makeColumn(0);
    words->addWidget(makeProse(breakable(toQt(finding.detail))));
    if (!finding.hides.empty()) words->addWidget(makeParagraph(toQt(finding.hides), "muted"));
    QHBoxLayout* row = makeRow();
    row->addWidget(new IconView(16, isTried ? toneIcon(tone) : themedIcon("info")), 0, Qt::AlignTop);
    row->addWidget(part, 0, Qt::AlignTop);
    row->addLayout(words, 1);
    return row;
}

class ConnectDialog final : public QDialog {
public:
    ConnectDialog(const PageContext& context, const ClusterAddress& address, QWidget* parent)
        : QDialog(parent), context_(context), form_(new AddressForm([this] { showFindings({}); })) {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle("Connect to a cluster");
        layOut();
        form_->setAddress(address);
        if (!form_->askForPassword()) form_->setFocus();
        connect(profilePicker_, &QComboBox::activated, this, [this] { chooseProfile(); });
        connect(remove_, &QPushButton::clicked, this, [this] { removeProfile(); });
        connect(test_, &QPushButton::clicked, this, [this] { test(); });
        changeProfiles([] {}, address.profileName);
    }

    void accept() override {
        if (!isFormComplete()) return;
        const ClusterAddress typed = form_->address();
        if (typed.profileName.empty()) return connectWith(typed);
        storeJob_.start(
            [typed](const std::stop_token&) { return attempt([&] { ProfileStore().save(typed); }); },
            [this, typed](const Result<>& saved) { saved ? connectWith(typed) : showFault(saved.error()); });
    }

private:
    void layOut() {
        QHBoxLayout* head = makeRow();
        head->addWidget(makeLabel(windowTitle(), "heading"), 1);
        head->addWidget(profilePicker_);
        head->addWidget(remove_);
        QPushButton* cancel = makeButton("Cancel");
        QPushButton* accept = makeButton("Connect", {}, "primary");
        QHBoxLayout* buttons = makeRow();
        buttons->addWidget(test_);
        buttons->addStretch();
        buttons->addWidget(cancel);
        buttons->addWidget(accept);
        QVBoxLayout* column = makeColumn();
        setLayout(column);
        column->setContentsMargins(22, 20, 22, 18);
        column->addLayout(head);
        column->addWidget(form_);
        column->addWidget(message_);
        column->addWidget(makeScrolling(wrapLayout(findings_)), 1);
        column->addLayout(buttons);
        for (QPushButton* button : {remove_, test_, cancel}) button->setAutoDefault(false);
        accept->setDefault(true);
        connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
        connect(accept, &QPushButton::clicked, this, &QDialog::accept);
        showFindings({});
        resize(fontMetrics().height() * 40, fontMetrics().height() * 33);
    }

    /// Runs `change` on the store, lists the profiles again, and shows the one named `chosen`.
    void changeProfiles(const std::function<void()>& change, const std::string& chosen) {
        const auto list = [change] {
            change();
            return ProfileStore().list();
        };
        storeJob_.start([list](const std::stop_token&) { return attempt(list); },
                        [this, chosen](const Result<Profiles>& profiles) {
                            if (!profiles) showFault(profiles.error());
                            showProfiles(profiles.value_or(Profiles()), chosen);
                        });
    }

    void showProfiles(Profiles profiles, const std::string& chosen) {
        profiles_ = std::move(profiles);
        profilePicker_->clear();
        profilePicker_->addItem("New connection");
        for (const ClusterAddress& profile : profiles_) {
            profilePicker_->addItem(profileIcon(profile.profileColor), toQt(profile.profileName));
            if (profile.profileName == chosen) profilePicker_->setCurrentIndex(profilePicker_->count() - 1);
        }
        remove_->setEnabled(false);
        if (profilePicker_->currentIndex() > 0) chooseProfile();
    }

    ClusterAddress chosenProfile() const {
        return profilePicker_->currentIndex() > 0 ? profiles_.at(profilePicker_->currentIndex() - 1) : ClusterAddress();
    }

    void chooseProfile() {
        remove_->setEnabled(profilePicker_->currentIndex() > 0);
        showFindings({});
        form_->setAddress(chosenProfile());
        recallSecrets(chosenProfile(), this, [this, shown = form_->address()](const ClusterAddress& filled) {
            if (form_->address() == shown) form_->setAddress(filled);
        });
    }

    void removeProfile() {
        const ClusterAddress profile = chosenProfile();
        forgetSecrets(profile);
        remove_->setEnabled(false);
        changeProfiles([profile] { ProfileStore().remove(profile.profileName); }, "");
        message_->showMessage(Tone::kGood,
                              "The profile is removed. Its settings stay here, and Connect saves it again.");
    }

    void showFault(const Error& error) { message_->showMessage(Tone::kBad, sentence(error.message)); }

    bool isFormComplete() {
        const ClusterAddress address = form_->address();
        if (address.zooKeeper.empty() && address.url.empty()) {
            message_->showMessage(Tone::kBad, "Give a ZooKeeper address or a URL.");
        } else if (const Result<> checked = attempt([&] { const ClusterRoute route(address); }); !checked) {
            showFault(checked.error());
        } else if (form_->askForPassword()) {
            message_->showMessage(Tone::kBad, "The user needs a password.");
        } else {
            return true;
        }
        return false;
    }

    void showFindings(const std::vector<TrialFinding>& findings) {
        trialJob_.cancel();
        message_->hide();
        clearLayout(*findings_);
        for (const TrialFinding& finding : findings) findings_->addWidget(wrapLayout(makeFindingRow(finding)));
        if (findings.empty()) {
            findings_->addWidget(
                makeParagraph("Henge changes nothing in a cluster until you allow it. A test says "
                              "what can be reached from here, and what each gap will hide.",
                              "muted"));
        }
        findings_->addStretch();
    }

    void test() {
        showFindings({});
        if (!isFormComplete()) return;
        message_->showMessage(Tone::kBusy, "Testing…");
        trialJob_.start([address = withEnvironmentSecrets(form_->address())](
                            const std::stop_token& stop) { return tryConnection(address, stop); },
                        [this](const Result<std::vector<TrialFinding>>& findings) {
                            findings ? showFindings(*findings) : showFault(findings.error());
                        });
    }

    void connectWith(const ClusterAddress& typed) {
        keepSecrets(typed, &context_.sources, [sources = &context_.sources] {
            emit sources->faultOccurred("No system keyring took the password, so it is kept for this run only.");
        });
        QDialog::accept();
        switchTo(context_, withEnvironmentSecrets(typed));
    }

    PageContext context_;
    Profiles profiles_;
    QComboBox* profilePicker_ = makePicker("Profile", 22);
    QPushButton* remove_ = makeButton("Remove");
    AddressForm* form_;
    Banner* message_ = new Banner("formFault");
    QVBoxLayout* findings_ = makeColumn(6);
    QPushButton* test_ = makeButton("Test connection");
    Job storeJob_;
    Job trialJob_;
};

}  // namespace

void rememberCluster(const ClusterAddress& address) {
    QSettings settings;
    settings.setValue("connection/profile", toQt(address.profileName));
    for (const AddressSetting& each : kAddressSettings)
        settings.setValue(settingsKeyOf(each), toQt(address.*each.value));
}

void askForCluster(const PageContext& context, QWidget* parent) {
    (new ConnectDialog(context, lastAddress(), parent))->open();
}

void connectOrAsk(const PageContext& context, const ClusterAddress& address, QWidget* parent) {
    recallSecrets(address, parent, [context, parent](const ClusterAddress& filled) {
        if (checkSecrets(filled)) return switchTo(context, filled);
        (new ConnectDialog(context, filled, parent))->open();
    });
}

}  // namespace henge
