#include "core/node/telemetry/DatedFiles.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <cerrno>

#include "core/base/Numbers.h"
#include "core/base/Result.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr Millis kFirstMonday = 4 * kDay;

/// strftime's spelling; null for a letter that makes no sense in a file's name.
const char* formatOf(std::string_view field) {
    const bool isLong = field.size() >= 4;
    switch (field[0]) {
        case 'y':
        case 'Y': return field.size() == 2 ? "%y" : "%Y";
        case 'x': return field.size() == 2 ? "%g" : "%G";
        case 'M': return isLong ? "%B" : field.size() == 3 ? "%b" : "%m";
        case 'E': return isLong ? "%A" : "%a";
        case 'w': return "%V";
        case 'D': return "%j";
        case 'd': return "%d";
        case 'e': return "%u";
        case 'H': return "%H";
        case 'm': return "%M";
        case 's': return "%S";
        case 'S': return "000";
        case 'Z': return field.size() == 1 ? "%z" : "%Ez";
        default: return nullptr;
    }
}

/// With each run of digits as one zero, so that all names of a pattern look alike.
std::string outlineOf(std::string_view name) {
    std::string outline;
    for (const char letter : name) {
        if (!absl::ascii_isdigit(letter)) {
            outline += letter;
        } else if (!outline.ends_with('0')) {
            outline += '0';
        }
    }
    return outline;
}

Millis timeOf(fs::file_time_type time) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(
               std::chrono::file_clock::to_sys(time).time_since_epoch())
        .count();
}

}  // namespace

DatedFiles::DatedFiles(const Properties& settings, const std::string& prefix)
    : folder_(settings.find(prefix + "dir").value_or("")), rollPeriod_(settings.periodOr(prefix + "rollPeriod", kDay)) {
    if (folder_.empty()) fail(ErrorCode::kInvalidInput, "{}dir must name the folder for the request log.", prefix);
    parsePattern(settings.find(prefix + "filePattern").value_or("yyyy-MM-dd'.log'"), prefix + "filePattern");
    if (rollPeriod_ < kHour) fail(ErrorCode::kInvalidInput, "{}rollPeriod must be at least PT1H.", prefix);
    if (const auto period =
            attempt([&] { return parsePeriod(settings.find(prefix + "rollPeriod").value_or("P1D")); })) {
        rollMonths_ = period->years * 12 + period->months;
    }
    if (settings.find(prefix + "durationToRetain")) retention_ = settings.periodOr(prefix + "durationToRetain", 0);
    if (retention_ && *retention_ < rollPeriod_) {
        fail(ErrorCode::kInvalidInput, "{}durationToRetain must be at least the time that one file covers.", prefix);
    }
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error)
        fail(ErrorCode::kInvalidInput, "{}dir is {}, which cannot be made: {}.", prefix, folder_.string(),
             error.message());
}

void DatedFiles::parsePattern(std::string_view pattern, const std::string& key) {
    for (bool isQuoted = false; !pattern.empty();) {
        size_t length = 1;
        if (pattern.starts_with("''")) {
            pattern_.push_back({"'"});
            length = 2;
        } else if (pattern[0] == '\'') {
            isQuoted = !isQuoted;
        } else if (isQuoted || !absl::ascii_isalpha(pattern[0])) {
            pattern_.push_back({std::string(1, pattern[0])});
        } else {
            length = std::min(pattern.find_first_not_of(pattern[0]), pattern.size());
            const Part& field = pattern_.emplace_back(Part{std::string(pattern.substr(0, length)), true});
            if (!formatOf(field.text)) {
                fail(ErrorCode::kInvalidInput,
                     "{} holds \"{}\", which is no part of a date. Put text in single quotes, as in yyyy-MM-dd'.log'.",
                     key, field.text);
            }
        }
        pattern.remove_prefix(length);
    }
}

std::string DatedFiles::nameAt(Millis time) const {
    const Millis origin = rollPeriod_ % (7 * kDay) == 0 ? kFirstMonday : 0;
    const Millis start = rollMonths_ > 0 ? addMonths(0, monthIndex(time) - floorMod(monthIndex(time), rollMonths_))
                                         : time - floorMod(time - origin, rollPeriod_);
    std::string name;
    for (const auto& [text, isField] : pattern_) {
        std::string part =
            isField ? absl::FormatTime(formatOf(text), absl::FromUnixMillis(start), absl::UTCTimeZone()) : text;
        // A number is padded only to the length of its field.
        while (part.size() > text.size() && part.starts_with('0')) part.erase(0, 1);
        name += part;
    }
    return name;
}

void DatedFiles::open(Millis time) {
    name_ = nameAt(time);
    openedInSecond_ = time / kSecond;
    std::error_code reportedByOpen;
    fs::create_directories((folder_ / name_).parent_path(), reportedByOpen);
    file_.reset(std::fopen((folder_ / name_).c_str(), "a+e"));
    if (!file_) return;
    // A full disk can leave half a line, which must not spoil the next.
    const bool endsMidLine = std::fseek(file_.get(), -1, SEEK_END) == 0 && std::fgetc(file_.get()) > '\n';
    if (std::fseek(file_.get(), 0, SEEK_END) == 0 && endsMidLine) std::fputc('\n', file_.get());
}

void DatedFiles::append(std::string line, Millis time) {
    // Opening it anew each second follows the date, and a file that somebody has moved away.
    if (!file_ || time / kSecond != openedInSecond_) open(time);
    line += '\n';
    if (file_ && std::fwrite(line.data(), line.size(), 1, file_.get()) == 1 && std::fflush(file_.get()) == 0) return;
    const std::string cause = std::generic_category().message(errno);
    file_.reset();
    fail(ErrorCode::kIo, "Cannot write {}: {}.", (folder_ / name_).string(), cause);
}

void DatedFiles::deleteOld(Millis time) const {
    if (!retention_) return;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
        if (!file.is_regular_file()) continue;
        const Millis written = timeOf(file.last_write_time());
        if (written < time - *retention_ && outlineOf(file.path().filename().native()) == outlineOf(nameAt(written))) {
            fs::remove(file.path());
        }
    }
}

}  // namespace henge
