#include "core/base/Platform.h"

#include <fmt/core.h>
#include <poll.h>
#include <pwd.h>
#include <sched.h>
#include <unistd.h>
#include <array>

#include <csignal>
#include <cstdlib>
#include <thread>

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

}  // namespace

std::string_view productVersion() { return HENGE_VERSION; }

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

Path userDataFolder() {
    if (const char* data = std::getenv("XDG_DATA_HOME"); data && *data) return Path(data) / "henge";
    const char* home = std::getenv("HOME");
#ifdef __APPLE__
    return Path(home ? home : ".") / "Library/Application Support/henge";
#else
    return Path(home ? home : ".") / ".local/share/henge";
#endif
}

std::string userAndHost() {
    passwd record{};
    passwd* user = nullptr;
    std::array<char, 4096> buffer{};
    ::getpwuid_r(::geteuid(), &record, buffer.data(), buffer.size(), &user);
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    return fmt::format("{}@{}", user ? user->pw_name : std::to_string(::geteuid()), host.data());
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
