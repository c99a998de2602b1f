#include "core/base/WorkMeter.h"

#include <algorithm>
#include <utility>
#include "core/base/Platform.h"

namespace henge {

namespace {

thread_local WorkMeter* currentMeter = nullptr;

}  // namespace

WorkMeter::Shift::Shift(WorkMeter* meter) : previous_(std::exchange(currentMeter, meter)) {
    if (meter) meter->chargeThread(-1);
}

WorkMeter::Shift::~Shift() {
    if (WorkMeter* meter = std::exchange(currentMeter, previous_)) meter->chargeThread(1);
}

WorkMeter* WorkMeter::current() { return currentMeter; }

void WorkMeter::chargeThread(int64_t sign) {
    const ThreadUsage usage = usageOfThisThread();
    diskBytes_ += sign * usage.diskBytesRead;
    cpuMicros_ += sign * usage.cpuMicros;
}

void WorkMeter::addBlocks(int64_t hotBytes, int64_t mappedBytes) {
    hotBytes_ += hotBytes;
    mappedBytes_ += mappedBytes;
}

QueryReads WorkMeter::reads() const { return {hotBytes_, std::max<int64_t>(mappedBytes_ - diskBytes_, 0), diskBytes_}; }

}  // namespace henge
