#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/Files.h"

namespace henge {

// What differs between operating systems.

std::string_view productVersion();

/// Call first in `main`: ignores SIGPIPE, and stops the allocator from returning each query's memory to the system.
void prepareProcess();

/// Hands what the allocator keeps for reuse back to the system. It can take some tens of milliseconds.
void releaseFreeMemory();

/// Call before starting threads; `waitForStopSignal` then receives SIGINT and SIGTERM.
void holdStopSignals();
void waitForStopSignal();

size_t numUsableCores();
int64_t physicalMemoryBytes();

struct ThreadUsage {
    int64_t cpuMicros = 0;
    int64_t diskBytesRead = 0;
};

/// Since the thread began.
ThreadUsage usageOfThisThread();

/// How much of a mapped range is in RAM. It reads none of it.
int64_t numResidentBytes(std::string_view mapped);

/// Writes out what is pending of a file, and asks the kernel to forget its pages. Pages that are mapped stay.
void dropFromPageCache(const File& file);

/// Starts writing out what is pending of a file, and does not wait. Left alone, the kernel writes in bursts that stall
/// every read.
void startWriteback(const File& file);

/// Starts reading the first bytes of a file into the page cache. It does nothing for what is no readable file.
void startReadahead(const Path& path, int64_t numBytes);

struct ProcessMemory {
    int64_t residentBytes = 0;
    /// The part that is not mapped files.
    int64_t privateBytes = 0;
};

ProcessMemory memoryOfThisProcess();

/// Where Henge keeps a user's data: $XDG_DATA_HOME/henge, or the system's usual place.
Path userDataFolder();

/// This machine's name, with its domain if the resolver knows one.
std::string canonicalHostName();

/// "user@host"
std::string userAndHost();

/// Whether the other end of a connected socket has closed it. Does not block.
bool hasPeerLeft(int socket);

}  // namespace henge
