#include "ui/base/Commands.h"

#include "ui/theme/Theme.h"

namespace henge {

Commands::Commands() {
    allowChanges->setCheckable(true);
    repeatQuery->setCheckable(true);
    repeatQuery->setToolTip(
        "Run the last answered query again and again, on any page, to watch latency and caches move");
}

QAction* Commands::add(const QString& text, const QString& iconName) {
    auto* action = new QAction(text, this);
    action->setData(iconName);
    if (!iconName.isEmpty()) action->setIcon(themedIcon(iconName));
    return action;
}

}  // namespace henge
