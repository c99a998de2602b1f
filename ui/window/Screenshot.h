#pragma once

#include "core/base/Result.h"

class QString;

namespace henge {

class MainWindow;

/// Runs the event loop until the source has settled, its loads have ended and the page is complete; then saves the
/// window as a PNG. The query page runs its query first.
Result<> saveScreenshot(MainWindow& window, const QString& path);

}  // namespace henge
