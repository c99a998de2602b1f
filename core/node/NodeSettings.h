#pragma once

#include <string>

#include "core/base/Files.h"
#include "core/base/Platform.h"
#include "core/base/Properties.h"

namespace henge {

struct NodeSettings {
    Path cacheFolder;
    int64_t maxCacheBytes = 0;
    bool isReadOnly = false;
    int64_t maxHotBytes = physicalMemoryBytes() / 8;
    size_t numQueryThreads = numUsableCores();
    size_t numLoadingThreads = 2;
    /// The address to listen on.
    std::string bindHost = "127.0.0.1";
    uint16_t port = 8083;

    /// From Druid's runtime.properties. Throws kInvalidInput, naming the setting.
    static NodeSettings fromProperties(const Properties& properties);
};

}  // namespace henge
