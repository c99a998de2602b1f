#include "core/base/Log.h"

#include <atomic>
#include <cstdio>

#include "core/base/Text.h"
#include "core/base/Time.h"

namespace henge {

namespace {

std::atomic<bool> isEnabled;

}  // namespace

void enableLog() { isEnabled = true; }

void writeLog(std::string_view level, std::string_view message) {
    if (isEnabled) std::fputs(fmt::format("{} {} {}\n", formatTime(now()), level, printable(message)).c_str(), stderr);
}

}  // namespace henge
