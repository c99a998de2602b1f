#include "ui/actions/ActionCenter.h"

#include "ui/base/Sources.h"
#include "ui/widgets/Controls.h"

namespace henge {

ActionCenter::ActionCenter(const PageContext& context, QWidget* window)
    : context_(context), window_(window), indicator_(makeLabel("Read-only", "muted")) {}

void ActionCenter::poll() { indicator_->setVisible(!context_.sources.isEmbeddedShown()); }

}  // namespace henge
