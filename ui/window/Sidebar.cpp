#include "ui/window/Sidebar.h"

#include <QButtonGroup>
#include <QMenu>

#include "core/operations/profiles/ProfileStore.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/connect/AddressForm.h"
#include "ui/connect/ConnectDialog.h"
#include "ui/membership/MembershipViews.h"
#include "ui/widgets/Controls.h"

namespace henge {

Sidebar::Sidebar(const PageContext& context, const std::vector<Page*>& pages)
    : context_(context), pageButtons_(new QButtonGroup(this)) {
    setObjectName("sidebar");
    setFixedWidth(fontMetrics().height() * 13);
    QVBoxLayout* column = makeColumn(2);
    column->setContentsMargins(kGap, 16, kGap, kGap);
    setLayout(column);

    QHBoxLayout* brand = makeRow(10);
    brand->setContentsMargins(6, 3, 0, 16);
    brand->addWidget(new IconView(28, themedIcon("henge")));
    brand->addWidget(makeLabel("Henge", "subtitle"), 1);
    column->addLayout(brand);

    auto* menu = new QMenu(this);
    source_ = makeMenuButton({}, {}, menu);
    source_->setIconSize({24, 18});
    column->addWidget(source_);
    column->addSpacing(kGap);

    for (int index = 0; index < std::ssize(pages); ++index) {
        const QString name = pages[index]->objectName();
        QPushButton* button = makeButton(pages[index]->windowTitle(), name, "page");
        button->setIconSize({24, 18});
        button->setCheckable(true);
        button->setShortcut(QKeySequence("Ctrl+" + QString("1234567890E").mid(index, 1)));
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText));
        connect(button, &QPushButton::clicked, this, [this, name] { emit context_.commands.pageWanted(name); });
        pageButtons_->addButton(button, index);
        column->addWidget(button);
    }
    column->addStretch();
    QPushButton* goTo = makeButton(context_.commands.goTo, "page");
    goTo->setIconSize({24, 18});
    column->addWidget(goTo);
    QHBoxLayout* foot = makeRow();
    foot->setContentsMargins(6, 0, 0, 0);
    foot->addWidget(new Switch(context_.commands.darkTheme), 0, Qt::AlignLeft);
    column->addLayout(foot);

    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
    connect(&context_.sources, &Sources::switched, this, &Sidebar::refreshSource);
    refreshSource();
}

void Sidebar::markPage(int index) { pageButtons_->button(index)->setChecked(true); }

void Sidebar::refreshSource() {
    // The connection dialog tells of a file that cannot be read.
    profileJob_.start([](const std::stop_token&) { return attempt([] { return ProfileStore().list(); }); },
                      [this](Result<std::vector<ClusterAddress>> saved) {
                          profiles_ = std::move(saved).value_or(std::vector<ClusterAddress>());
                      });
    const QString title = context_.sources.title();
    source_->setText(plainCaption(fontMetrics().elidedText(title, Qt::ElideMiddle, minimumWidth() - 90)));
    source_->setToolTip(plainToolTip("Showing " + title + ". Click for another source."));
    source_->setIcon(themedIcon(context_.sources.isPast()            ? "events"
                                : context_.sources.isEmbeddedShown() ? "node"
                                                                     : "cluster",
                                ColorRole::kAccent));
}

void Sidebar::fillMenu(QMenu& menu) {
    Sources* sources = &context_.sources;
    menu.clear();
    menu.addAction(themedIcon("node"), "Embedded node", sources, &Sources::showEmbedded);
    if (sources->cluster())
        menu.addAction(themedIcon("cluster"), plainCaption(toQt(sources->cluster()->title())), sources,
                       &Sources::showCluster);
    if (const Path recording = sources->recording(); !recording.empty()) {
        menu.addAction(themedIcon("events"), plainCaption(toQt(recording.filename().string())), sources,
                       [sources, recording] { sources->openRecording(recording); });
    }
    for (const ClusterAddress& profile : profiles_) {
        if (sources->cluster() && sources->cluster()->title() == profile.profileName) continue;
        menu.addAction(profileIcon(profile.profileColor), plainCaption(toQt(profile.profileName)), this,
                       [this, profile] { connectOrAsk(context_, profile, window()); });
    }
    menu.addSeparator();
    addMembershipEntries(menu, context_);
    menu.addAction(context_.commands.connectToCluster);
    menu.addAction(context_.commands.openRecording);
    if (sources->cluster()) menu.addAction(context_.commands.disconnectCluster);
}

}  // namespace henge
