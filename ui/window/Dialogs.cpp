#include "ui/window/Dialogs.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>

#include "ui/base/Commands.h"
#include "ui/base/Page.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

namespace {

class ConnectDialog final : public FormDialog {
public:
    ConnectDialog(const PageContext& context, QWidget* parent)
        : FormDialog("Connect to a cluster",
                     "Henge finds Druid's servers through ZooKeeper. It changes nothing until you allow it.", "Connect",
                     parent),
          context_(context),
          address_(addField("ZooKeeper address", QSettings().value("zooKeeper").toString(),
                            "zk1.example.com:2181,zk2.example.com:2181")),
          basePath_(addField("Base path", QSettings().value("basePath", toQt(ClusterAddress().basePath)).toString(),
                             "druid.zk.paths.base")) {}

    void accept() override {
        const ClusterAddress address{address_->text().trimmed().toStdString(),
                                     basePath_->text().trimmed().toStdString()};
        const Result<std::string> key = keyOf(address);
        if (!key) return showFault(sentence(key.error().message));
        FormDialog::accept();
        Sources* sources = &context_.sources;
        if (sources->isJoined() && *key == keyOf(sources->member()->cluster()).value_or(""))
            return sources->showCluster();
        emit context_.commands.leaveWanted("connect", [sources, address] {
            if (sources->connectTo(address)) rememberCluster(address);
        });
    }

private:
    PageContext context_;
    QLineEdit* address_;
    QLineEdit* basePath_;
};

QFileDialog* makeFileDialog(Commands& commands, const QString& title, QWidget* parent) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::filesSelected, &commands, [&commands](const QStringList& names) {
        LoadSegments load;
        for (const QString& name : names) load.files.push_back(name.toStdString());
        emit commands.actionWanted(load);
    });
    return dialog;
}

}  // namespace

void rememberCluster(const ClusterAddress& address) {
    QSettings settings;
    settings.setValue("zooKeeper", toQt(address.zooKeeper));
    settings.setValue("basePath", toQt(address.basePath));
}

void askForCluster(const PageContext& context, QWidget* parent) { (new ConnectDialog(context, parent))->open(); }

void askForFiles(Commands& commands, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(commands, "Load segment files", parent);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({"Segments and descriptors (*.zip *.json)", "All files (*)"});
    dialog->open();
}

void askForFolder(Commands& commands, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(commands, "Load all segments in a folder", parent);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

}  // namespace henge
