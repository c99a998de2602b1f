#pragma once

#include "core/operations/zookeeper/ZnodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class Commands;
class CodeEditor;

/// The selected node: what it is, its stat, its payload, and the segments that it names.
class ZnodeCard final : public QWidget {
public:
    explicit ZnodeCard(Commands& commands);

    void setView(const ZnodeView& view);

private:
    void showContent(const ZnodeMeaning& meaning);

    ElidedLabel* path_ = new ElidedLabel("heading", Qt::ElideMiddle);
    QPushButton* server_ = makeButton("Server details", "servers", "quiet");
    QPushButton* copy_ = makeButton("Copy the path", "copy", "quiet");
    QLabel* meaning_ = makeParagraph();
    QLabel* facts_ = makeParagraph({}, "muted");
    CodeEditor* payload_;
    ListTable<SegmentSummary>* segments_;
    std::shared_ptr<const ZnodeContent> content_;
    ServerRef named_;
};

}  // namespace henge
