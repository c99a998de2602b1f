#include "ui/zookeeper/ZnodeCard.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/query/CodeEditor.h"
#include "ui/widgets/Card.h"
#include "ui/zookeeper/ZnodeRows.h"

namespace henge {

namespace {

ListTable<SegmentSummary>* makeSegmentTable() {
    using enum TableColumn::Kind;
    return new ListTable<SegmentSummary>(
        "znodeSegmentTable",
        {.columns = {{"Segment", kWideId, [](const SegmentSummary& each) { return segmentCell(each.id); }},
                     {"Size", kNumber, [](const SegmentSummary& each) { return bytesCell(each.numBytes); }}},
         .keyOf = [](const SegmentSummary& each) { return each.id.str(); },
         .subjectOf = [](const SegmentSummary& each) { return Subject(each.id); }});
}

QString factsOf(const ZnodeView& view) {
    using enum ZnodeContent::State;
    const ZnodeContent& content = *view.selected;
    if (content.state == kGone) return "This node no longer exists.";
    QStringList facts;
    if (const ZnodeStat* stat = view.statOf(content.path)) {
        const auto holder = view.sessions.find(stat->owner);
        facts << (stat->owner == 0
                      ? "Persistent"
                      : "Ephemeral, in session " + sessionText(stat->owner) +
                            (holder == view.sessions.end() ? "" : " of " + toQt(printable(holder->second.str()))));
        facts << "Created " + shownMoment(stat->createdAt);
        if (stat->version > 0)
            facts << "Changed " + toQt(countOf(stat->version, "time")) + ", last " + shownMoment(stat->modifiedAt);
        if (stat->numListingBytes > 0) facts << "Listing of " + toQt(formatBytes(stat->numListingBytes));
    }
    if (content.state == kForbidden) {
        facts << "Its ACL does not let this connection read it";
    } else {
        facts << (content.payload.format.empty() ? "No data" : toQt(content.payload.format));
    }
    return facts.join(" · ");
}

}  // namespace

ZnodeCard::ZnodeCard(Commands& commands) : payload_(new CodeEditor("znodePayload")), segments_(makeSegmentTable()) {
    payload_->setReadOnly(true);
    payload_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    payload_->setTabChangesFocus(true);
    QHBoxLayout* heading = makeRow();
    heading->addWidget(path_, 1);
    heading->addWidget(server_);
    heading->addWidget(copy_);
    QVBoxLayout* words = makeColumn(4);
    words->setContentsMargins(kGap, 8, kGap, 8);
    words->addLayout(heading);
    words->addWidget(meaning_);
    words->addWidget(facts_);
    QHBoxLayout* data = makeRow(0);
    data->addWidget(payload_, 3);
    data->addWidget(segments_, 2);
    auto* card = new Card;
    card->body().addLayout(words);
    card->body().addWidget(wrapLayout(data), 1);
    setLayout(makeColumn());
    layout()->addWidget(card);

    connect(segments_, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
    connect(server_, &QPushButton::clicked, &commands, [this, &commands] { emit commands.detailsWanted(named_); });
    connect(copy_, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(toQt(content_->path)); });
    setView({});
}

void ZnodeCard::setView(const ZnodeView& view) {
    copy_->setVisible(view.selected != nullptr);
    facts_->setText(view.selected ? factsOf(view) : "Select a node to see what it is and what it holds.");
    if (content_ && content_ == view.selected) return;
    const bool isSameNode = content_ && view.selected && content_->path == view.selected->path;
    const int position = isSameNode ? payload_->verticalScrollBar()->value() : 0;
    content_ = view.selected;
    showContent(content_ ? meaningOfZnode(content_->path, view.basePath) : ZnodeMeaning());
    payload_->verticalScrollBar()->setValue(position);
}

void ZnodeCard::showContent(const ZnodeMeaning& meaning) {
    const ZnodePayload payload = content_ ? content_->payload : ZnodePayload();
    path_->setText(content_ ? toQt(printable(content_->path)) : "No node is selected");
    meaning_->setText(toQt(meaning.sentence));
    meaning_->setVisible(!meaning.sentence.empty());
    named_ = {Name(meaning.server), meaning.role};
    server_->setVisible(!meaning.server.empty());
    if (const QString text = toQt(payload.text); text != payload_->toPlainText()) payload_->setPlainText(text);
    payload_->setVisible(!payload.text.empty());
    segments_->setItems(payload.segments);
    segments_->setVisible(!payload.segments.empty());
}

}  // namespace henge
