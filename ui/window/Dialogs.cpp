#include "ui/window/Dialogs.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>

#include "core/base/Units.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

namespace {

class ConnectDialog final : public FormDialog {
public:
    ConnectDialog(Sources& sources, QWidget* parent)
        : FormDialog("Connect to a cluster",
                     "Henge finds Druid's servers through ZooKeeper. It changes nothing until you allow it.", "Connect",
                     parent),
          sources_(sources),
          address_(addField("ZooKeeper address", QSettings().value("zooKeeper").toString(),
                            "zk1.example.com:2181,zk2.example.com:2181")),
          basePath_(addField("Base path", QSettings().value("basePath", toQt(ClusterAddress().basePath)).toString(),
                             "druid.zk.paths.base")) {}

    void accept() override {
        const ClusterAddress address{address_->text().trimmed().toStdString(),
                                     basePath_->text().trimmed().toStdString()};
        if (const Result<> connected = sources_.connectTo(address); !connected) {
            showFault(sentence(connected.error().message));
            return;
        }
        rememberCluster(address);
        FormDialog::accept();
    }

private:
    Sources& sources_;
    QLineEdit* address_;
    QLineEdit* basePath_;
};

QFileDialog* makeFileDialog(Sources& sources, const QString& title, QWidget* parent) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::filesSelected, &sources, [&sources](const QStringList& names) {
        std::vector<Path> paths;
        for (const QString& name : names) paths.emplace_back(name.toStdString());
        sources.loadFiles(std::move(paths));
    });
    return dialog;
}

}  // namespace

void rememberCluster(const ClusterAddress& address) {
    QSettings settings;
    settings.setValue("zooKeeper", toQt(address.zooKeeper));
    settings.setValue("basePath", toQt(address.basePath));
}

void askForCluster(Sources& sources, QWidget* parent) { (new ConnectDialog(sources, parent))->open(); }

void askForFiles(Sources& sources, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(sources, "Load segment files", parent);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({"Segments and descriptors (*.zip *.json)", "All files (*)"});
    dialog->open();
}

void askForFolder(Sources& sources, QWidget* parent) {
    QFileDialog* dialog = makeFileDialog(sources, "Load all segments in a folder", parent);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void askToDrop(Sources& sources, const std::vector<SegmentId>& segments, QWidget* parent) {
    const auto node = sources.embedded();
    if (!node) return;
    const QString count = toQt(countOf(std::ssize(segments), "segment"));
    auto* dialog = new FormDialog("Drop " + count + " from the embedded node?",
                                  "The node removes its own copy, and queries no longer see those rows. The files that "
                                  "you loaded stay where they are.",
                                  "Drop " + count, parent);
    dialog->markDestructive();
    QObject::connect(dialog, &QDialog::accepted, dialog, [node, segments] { node->drop(segments); });
    dialog->open();
}

}  // namespace henge
