#include "ui/overview/Welcome.h"

#include "ui/base/Commands.h"
#include "ui/widgets/Card.h"

namespace henge {

namespace {

QWidget* makeChoice(const QString& iconName, const QString& title, const QString& text, QPushButton* button) {
    auto* card = new Card;
    QVBoxLayout& body = card->body();
    body.setContentsMargins(18, 20, 18, 18);
    body.setSpacing(8);
    body.addWidget(new IconView(28, themedIcon(iconName, ColorRole::kAccent)));
    body.addSpacing(2);
    body.addWidget(makeLabel(title, "heading"));
    body.addWidget(makeParagraph(text, "muted"));
    body.addSpacing(8);
    body.addStretch();
    body.addWidget(button);
    return card;
}

}  // namespace

QWidget* makeWelcome(const Commands& commands) {
    QVBoxLayout* column = makeColumn(8);
    column->addWidget(new IconView(56, themedIcon("henge")), 0, Qt::AlignHCenter);
    column->addSpacing(8);
    for (QLabel* line :
         {makeLabel("Welcome to Henge", "title"),
          makeParagraph("A console for Apache Druid, with a Historical of its own built in. That node is empty so far.",
                        "muted")}) {
        line->setAlignment(Qt::AlignHCenter);
        column->addWidget(line);
    }
    column->addSpacing(20);
    column->addLayout(
        makeEvenRow({makeChoice("sample", "Try it out",
                                "Two weeks of an invented web shop, made on this computer in a few seconds.",
                                makeButton(commands.loadSample, "primary")),
                     makeChoice("file", "Open your segments",
                                "Pick a segment's index.zip, or drop files and folders anywhere in this window.",
                                makeButton(commands.loadFiles)),
                     makeChoice("cluster", "Watch a cluster",
                                "Give its ZooKeeper address or URL. Henge only observes, and changes nothing there.",
                                makeButton(commands.connectToCluster))}));
    QWidget* block = wrapLayout(column);
    block->setMaximumWidth(800);

    QHBoxLayout* row = makeRow(0);
    row->addStretch();
    row->addWidget(block, 100);
    row->addStretch();
    QVBoxLayout* outer = makeColumn(0);
    outer->addStretch(2);
    outer->addLayout(row);
    outer->addStretch(3);
    QWidget* welcome = wrapLayout(outer);
    welcome->setObjectName("welcome");
    return welcome;
}

}  // namespace henge
