#include "core/base/Platform.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <pwd.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <array>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace henge {

namespace {

sigset_t stopSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

std::string hostName() {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    return host.data();
}

}  // namespace

std::string_view productVersion() { return HENGE_VERSION; }

void releaseFreeMemory() {
#ifdef __GLIBC__
    // The trim leaves the top of each thread's heap, which only this limits.
    mallopt(M_TRIM_THRESHOLD, 24 << 20);
    malloc_trim(0);
#endif
}

void prepareProcess() {
    std::signal(SIGPIPE, SIG_IGN);
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
#endif
}

void holdStopSignals() {
    const sigset_t signals = stopSignals();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void waitForStopSignal() {
    const sigset_t signals = stopSignals();
    int received = 0;
    sigwait(&signals, &received);
}

size_t numUsableCores() {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

int64_t physicalMemoryBytes() { return int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

ThreadUsage usageOfThisThread() {
    constexpr int64_t kBlockBytes = 512;
    timespec cpu{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    rusage usage{};
#ifdef RUSAGE_THREAD
    getrusage(RUSAGE_THREAD, &usage);
#endif
    return {cpu.tv_sec * 1'000'000 + cpu.tv_nsec / 1000, usage.ru_inblock * kBlockBytes};
}

int64_t numResidentBytes(std::string_view mapped) {
    if (mapped.empty()) return 0;
    const auto pageBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t begin = reinterpret_cast<uintptr_t>(mapped.data()) % pageBytes;
    const size_t end = begin + mapped.size();
#ifdef __linux__
    std::vector<unsigned char> pages((end + pageBytes - 1) / pageBytes);
#else
    std::vector<char> pages((end + pageBytes - 1) / pageBytes);
#endif
    if (mincore(const_cast<char*>(mapped.data()) - begin, end, pages.data()) != 0) return 0;
    size_t numBytes = 0;
    for (size_t page = 0; page < pages.size(); ++page) {
        if (pages[page] & 1) numBytes += std::min((page + 1) * pageBytes, end) - std::max(page * pageBytes, begin);
    }
    return static_cast<int64_t>(numBytes);
}

void dropFromPageCache(const File& file) {
    fsync(file.descriptor());
#ifdef POSIX_FADV_DONTNEED
    posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
#endif
}

void startWriteback([[maybe_unused]] const File& file) {
#ifdef __linux__
    sync_file_range(file.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void startReadahead([[maybe_unused]] const Path& path, [[maybe_unused]] int64_t numBytes) {
#ifdef POSIX_FADV_WILLNEED
    const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) return;
    posix_fadvise(file, 0, numBytes, POSIX_FADV_WILLNEED);
    close(file);
#endif
}

ProcessMemory memoryOfThisProcess() {
    int64_t numPages = 0;
    int64_t numResident = 0;
    int64_t numShared = 0;
    std::ifstream("/proc/self/statm") >> numPages >> numResident >> numShared;
    return {numResident * sysconf(_SC_PAGESIZE), (numResident - numShared) * sysconf(_SC_PAGESIZE)};
}

Path userDataFolder() {
    if (const char* data = std::getenv("XDG_DATA_HOME"); data && *data) return Path(data) / "henge";
    const char* home = std::getenv("HOME");
#ifdef __APPLE__
    return Path(home ? home : ".") / "Library/Application Support/henge";
#else
    return Path(home ? home : ".") / ".local/share/henge";
#endif
}

std::string canonicalHostName() {
    std::string name = hostName();
    const addrinfo hints{.ai_flags = AI_CANONNAME};
    addrinfo* found = nullptr;
    if (getaddrinfo(name.c_str(), nullptr, &hints, &found) != 0) return name;
    if (found->ai_canonname) name = found->ai_canonname;
    freeaddrinfo(found);
    return name;
}

std::string userAndHost() {
    passwd record{};
    passwd* user = nullptr;
    std::array<char, 4096> buffer{};
    ::getpwuid_r(::geteuid(), &record, buffer.data(), buffer.size(), &user);

    return fmt::format("{}@{}", user ? user->pw_name : std::to_string(::geteuid()), hostName());
}

bool hasPeerLeft(int socket) {
#ifdef POLLRDHUP
    pollfd watched{socket, POLLRDHUP, 0};
#else
    pollfd watched{socket, POLLHUP, 0};
#endif
    return ::poll(&watched, 1, 0) > 0;
}

}  // namespace henge
