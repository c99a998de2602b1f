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

void writeJsonLog(std::string_view level, std::string_view source, std::string_view text) {
    if (!isEnabled) return;
    std::string line = fmt::format("{} {} {} ", formatTime(now()), level, source);
    for (size_t i = 0; i < text.size(); ++i) {
        // JSON may hold DEL and the C1 controls as they are, but a terminal would obey them.
        const bool isC1Control = text[i] == '\xC2' && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
        if (isC1Control) ++i;
        if (isC1Control || text[i] == '\x7F') {
            line += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[i]));
        } else {
            line += text[i];
        }
    }
    line += '\n';
    std::fputs(line.c_str(), stderr);
}

}  // namespace henge
