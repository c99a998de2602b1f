#pragma once

#include "core/base/Properties.h"

namespace henge {

/// Throws kUnsupported, naming each setting under which Druid would answer otherwise than this node, or would guard
/// what this node leaves open.
void refuseUnsupportedSettings(const Properties& properties);

}  // namespace henge
