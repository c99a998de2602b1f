#include "core/base/MappedFile.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <vector>

#include "core/base/Result.h"

namespace henge {

namespace {

// The signal handler may take no lock, so it reads a fixed table of atomics.
struct Slot {
    std::atomic<const char*> begin;
    std::atomic<size_t> size;
    std::atomic<bool> isDamaged;
};

constexpr size_t kMaxMappings = 65536;
std::array<Slot, kMaxMappings> slots;
std::atomic<size_t> numSlotsUsed;
std::mutex slotMutex;
std::vector<size_t> freeSlots;

void onBusError(int, siginfo_t* info, void*) {
    const auto* address = static_cast<const char*>(info->si_addr);
    for (size_t i = 0; i < numSlotsUsed; ++i) {
        const char* begin = slots[i].begin;
        if (!begin || address < begin || address >= begin + slots[i].size) continue;
        slots[i].isDamaged = true;
        const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS;
        if (::mmap(const_cast<char*>(begin), slots[i].size, PROT_READ, flags, -1, 0) != MAP_FAILED) return;
    }
    std::signal(SIGBUS, SIG_DFL);  // Not ours: the fault repeats, and ends the process.
}

size_t takeSlot() {
    const std::scoped_lock lock(slotMutex);
    if (numSlotsUsed == 0) {
        struct sigaction action{};
        action.sa_sigaction = onBusError;
        action.sa_flags = SA_SIGINFO;
        ::sigaction(SIGBUS, &action, nullptr);
    }
    if (freeSlots.empty()) {
        if (numSlotsUsed == kMaxMappings) fail(ErrorCode::kOverBudget, "Too many files are mapped at once.");
        return numSlotsUsed++;
    }
    const size_t slot = freeSlots.back();
    freeSlots.pop_back();
    return slot;
}

void releaseSlot(size_t slot) {
    const std::scoped_lock lock(slotMutex);
    slots[slot].begin = nullptr;
    freeSlots.push_back(slot);
}

}  // namespace

MappedFile::MappedFile(const Path& path) {
    const File file = File::openToRead(path);
    const size_t size = std::filesystem::file_size(path);
    if (size == 0) return;
    slot_ = takeSlot();
    const void* begin = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (begin == MAP_FAILED) {
        const std::string cause = std::generic_category().message(errno);
        releaseSlot(slot_);
        fail(ErrorCode::kIo, "Cannot map {}: {}.", path.string(), cause);
    }
    bytes_ = {static_cast<const char*>(begin), size};
    slots[slot_].isDamaged = false;
    slots[slot_].size = size;
    slots[slot_].begin = bytes_.data();
}

MappedFile::~MappedFile() {
    if (bytes_.empty()) return;
    releaseSlot(slot_);
    ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool MappedFile::isDamaged() const { return !bytes_.empty() && slots[slot_].isDamaged; }

}  // namespace henge
