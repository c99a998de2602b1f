#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace henge {

/// Logs go to standard error, and only once a program has switched them on.
void enableLog();
void writeLog(std::string_view level, std::string_view message);

/// For programs to read: `text` is JSON, or fields of it between tabs, and stays so.
void writeJsonLog(std::string_view level, std::string_view source, std::string_view text);

template <class... Args>
void logInfo(fmt::format_string<Args...> format, Args&&... args) {
    writeLog("INFO", fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void logWarning(fmt::format_string<Args...> format, Args&&... args) {
    writeLog("WARN", fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace henge
