#include "ui/caches/LimitDialog.h"

#include <QLineEdit>
#include <QRegularExpression>
#include <cmath>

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
    static const QRegularExpression pattern(R"(^\s*(\d{1,6}(?:\.\d+)?)\s*([KMGT])(?:i?B)?\s*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = pattern.match(size_->text());
    const int power = static_cast<int>(QString("KMGT").indexOf(match.captured(2).toUpper())) + 1;
    const int64_t maxBytes = std::llround(std::ldexp(match.captured(1).toDouble(), 10 * power));
    if (maxBytes <= 0) {
        showFault("Give a size above zero with its unit, such as 500 MiB or 20 GiB.");
        return;
    }
    job_.start([node = node_, maxBytes](const std::stop_token&) { return node->setMaxCacheBytes(maxBytes); },
               [this](const Result<>& result) {
                   result ? FormDialog::accept() : showFault(sentence(result.error().message));
               });
}

}  // namespace henge
