#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/Files.h"

namespace henge {

// What differs between operating systems.

std::string_view productVersion();

/// Call first in `main`: ignores SIGPIPE, and stops the allocator from returning each query's memory to the system.
void prepareProcess();

/// Call before starting threads; `waitForStopSignal` then receives SIGINT and SIGTERM.
void holdStopSignals();
void waitForStopSignal();

size_t numUsableCores();
int64_t physicalMemoryBytes();

/// Where Henge keeps a user's data: $XDG_DATA_HOME/henge, or the system's usual place.
Path userDataFolder();

/// "user@host"
std::string userAndHost();

/// Whether the other end of a connected socket has closed it. Does not block.
bool hasPeerLeft(int socket);

}  // namespace henge
