#pragma once

#include "core/diagnosis/Explanation.h"

class QWidget;

namespace henge {

class Commands;

/// The chain, then the causes, the notes, the unknowns and every server's verdict.
QWidget* makeSegmentReport(const Explanation& explanation, Commands& commands);

}  // namespace henge
