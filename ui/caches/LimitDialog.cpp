#include "ui/caches/LimitDialog.h"

#include <QLineEdit>

#include "core/base/Units.h"
#include "core/operations/EmbeddedConnection.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

LimitDialog::LimitDialog(std::shared_ptr<EmbeddedConnection> node, QWidget* parent)
    : FormDialog("Limit the segment cache",
                 "A load that would pass the limit fails. A limit below what the cache holds now drops nothing.",
                 "Set the limit", parent),
      node_(std::move(node)),
      size_(addField("Size", toQt(formatBytes(diskUseOf(*node_->snapshot()).maxBytes)), "10 GiB")) {}

void LimitDialog::accept() {
    const Result<int64_t> size = parseTypedSize(size_->text());
    if (!size) return showFault(toQt(size.error().message));
    job_.start([node = node_, maxBytes = *size](const std::stop_token&) { return node->setMaxCacheBytes(maxBytes); },
               [this](const Result<>& result) {
                   result ? FormDialog::accept() : showFault(sentence(result.error().message));
               });
}

}  // namespace henge
