#include "ui/rules/RulesPage.h"

namespace henge {

RulesPage::RulesPage(const PageContext& context) : Page(context, "rules", "Rules", "Load and drop rules") {}

void RulesPage::refresh(const std::shared_ptr<const ClusterSnapshot>&) {
    showNotice({"rules", "No rules to show", "Henge cannot show rules yet."});
}

}  // namespace henge
