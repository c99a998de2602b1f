#pragma once

#include <functional>
#include "core/base/Files.h"
class QWidget;

namespace henge {

class Sources;

/// Shows the recording that the user picks.
void askForRecording(Sources& sources, QWidget* parent);

void askWhereToSaveRecording(QWidget* parent, const std::function<void(const Path&)>& then);

}  // namespace henge
