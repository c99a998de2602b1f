#pragma once

#include "core/base/Files.h"

namespace henge {

/// A reader sees the old bytes or the new, never a part. A link stays a link, and a file keeps its permissions; a new
/// one is its owner's alone. It makes missing folders, and throws kIo.
void replaceFile(const Path& path, std::string_view bytes);

}  // namespace henge
