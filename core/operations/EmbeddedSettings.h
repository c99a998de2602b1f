#pragma once

#include "core/base/Files.h"
#include "core/base/Properties.h"

namespace henge {

struct EmbeddedOptions;
struct NodeSettings;

// The file embedded.properties, which holds Druid's settings for the embedded node. Everything blocks, and throws.

Path embeddedSettingsFile(const Path& dataFolder);

/// Empty if there is no such file.
Properties readEmbeddedSettings(const Path& dataFolder);

int64_t cacheLimitIn(const Properties& settings);

/// Changes that one entry, and keeps the user's other lines as they are.
void saveCacheLimit(const Path& dataFolder, int64_t maxBytes);

/// The file's settings, but for those that Henge decides: where the cache is, and where the node listens.
NodeSettings nodeSettingsOf(const EmbeddedOptions& options);

}  // namespace henge
