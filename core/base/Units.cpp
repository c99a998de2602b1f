#include "core/base/Units.h"

#include <fmt/core.h>

#include <array>

namespace henge {

std::string formatBytes(int64_t numBytes) {
    if (numBytes < 1024) return fmt::format("{} B", numBytes);
    constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = static_cast<double>(numBytes) / 1024;
    size_t unit = 0;
    for (; size >= 1023.5; ++unit) size /= 1024;
    return fmt::format("{:.{}f} {}", size, size < 99.95 ? 1 : 0, kUnits[unit]);
}

std::string formatCount(int64_t count) {
    std::string text = std::to_string(count);
    const size_t firstDigit = count < 0 ? 1 : 0;
    for (size_t end = text.size(); end > firstDigit + 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string countOf(int64_t count, std::string_view noun) {
    if (count == 1) return fmt::format("1 {}", noun);
    if (noun.ends_with("ry") || noun.ends_with("py"))
        return fmt::format("{} {}ies", formatCount(count), noun.substr(0, noun.size() - 1));
    return fmt::format("{} {}s", formatCount(count), noun);
}

std::string listed(const std::vector<std::string>& names) {
    constexpr size_t kMaxNames = 3;
    std::string text;
    for (size_t index = 0; index < std::min(names.size(), kMaxNames); ++index)
        text += (index == 0 ? "" : index + 1 == names.size() ? " and " : ", ") + names[index];
    return names.size() > kMaxNames ? text + " and " + formatCount(std::ssize(names) - int64_t{kMaxNames}) + " more"
                                    : text;
}

std::string formatDuration(double millis) {
    if (millis >= 999.5) return fmt::format("{:.1f} s", millis / 1000);
    return fmt::format("{:.{}f} ms", millis, millis < 0.995 ? 2 : static_cast<int>(millis < 9.95));
}

std::string formatAge(Millis age) {
    if (age < 2 * kMinute) return fmt::format("{} s", std::max<Millis>(age, 0) / kSecond);
    if (age < 2 * kHour) return fmt::format("{} min", age / kMinute);
    return age < 2 * kDay ? fmt::format("{} h", age / kHour) : countOf(age / kDay, "day");
}

std::string formatBriefTime(Millis time) {
    if (time <= kEternity.start || time >= kEternity.end) return time < 0 ? "−∞" : "∞";
    std::string text = formatTime(time);
    text.pop_back();
    text[text.find('T')] = ' ';
    for (const std::string_view zero : {".000", ":00", " 00:00"}) {
        if (!text.ends_with(zero)) break;
        text.resize(text.size() - zero.size());
    }
    return text;
}

}  // namespace henge
