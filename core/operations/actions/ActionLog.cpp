#include "core/operations/actions/ActionLog.h"

#include <unistd.h>
#include <algorithm>
#include <array>
#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Numbers.h"
#include "core/base/Units.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using State = ActionOutcome::State;

constexpr int64_t kFormat = 1;
constexpr const char* kEntryFile = "entry.json";
constexpr const char* kChangeFile = "change.json";
constexpr std::array<std::string_view, 6> kSlugs{"done", "partly-done", "failed", "unknown", "running", "interrupted"};

void syncFile(const Path& path) {
    if (::fsync(File::openToRead(path).descriptor()) != 0)
        fail(ErrorCode::kIo, "Cannot write {}: {}.", path.string(), std::generic_category().message(errno));
}

void replaceFile(const Path& path, const std::string& text) {
    const Path draft = path.string() + ".new";
    writeFile(draft, text + "\n");
    syncFile(draft);
    fs::rename(draft, path);
    syncFile(path.parent_path());
}

Json jsonOf(const LogEntry& entry) {
    return Json::Object{{"format", kFormat},
                        {"time", formatTime(entry.time)},
                        {"clusterKey", entry.clusterKey},
                        {"cluster", entry.cluster},
                        {"author", entry.author},
                        {"comment", entry.comment},
                        {"title", entry.title},
                        {"state", slugOf(entry.state)},
                        {"outcome", entry.outcome},
                        {"hasInverse", entry.hasInverse},
                        {"undoDeadline", entry.undoDeadline ? formatTime(*entry.undoDeadline) : Json()},
                        {"undoes", entry.undoes}};
}

LogEntry readEntry(const Path& folder) {
    // First, or a writer could finish between the two.
    const bool hasWriter = !File::openToRead(folder).tryLock();
    const Json json = parseJson(readFile(folder / kEntryFile));
    if (const int64_t format = json.integer("format"); format != kFormat)
        fail(ErrorCode::kUnsupported, "It has format {}, which needs a newer Henge.", format);
    const auto slug = std::ranges::find(kSlugs, json.text("state"));
    const State state = slug == kSlugs.end() ? State::kUnknown : static_cast<State>(slug - kSlugs.begin());
    const bool isInterrupted = state == State::kRunning && !hasWriter;
    return {
        .time = parseTime(json.text("time")),
        .clusterKey = json.text("clusterKey"),
        .cluster = json.text("cluster"),
        .author = json.text("author"),
        .comment = json.text("comment"),
        .title = json.text("title"),
        .state = isInterrupted ? State::kInterrupted : state,
        .outcome = isInterrupted ? "Henge ended before it could read the outcome." : json.text("outcome"),
        .hasInverse = json.flagOr("hasInverse", false),
        .undoDeadline = json.has("undoDeadline") ? std::optional(parseTime(json.text("undoDeadline"))) : std::nullopt,
        .undoes = json.integerOr("undoes", 0)};
}

}  // namespace

std::string_view slugOf(State state) { return kSlugs[static_cast<size_t>(state)]; }

std::string LogEntry::undoNote() const {
    if (undoneBy != 0) return fmt::format("undone by {}", undoneBy);
    if (undoDeadline && hasInverse) return "until " + formatBriefTime(*undoDeadline - *undoDeadline % kMinute);
    if (undoes != 0) return fmt::format("undoes {}", undoes);
    return hasInverse && state != ActionOutcome::State::kFailed ? "possible" : "";
}

ActionLog::Writer::Writer(Path folder, LogEntry entry, const Change& change)
    : folder_(std::move(folder)), lock_(File::openToRead(folder_)), entry_(std::move(entry)) {
    // Readers try the lock only once the entry's file exists.
    std::ignore = lock_.tryLock();
    entry_.hasInverse = inverseOf(change).has_value();
    replaceFile(folder_ / kChangeFile, jsonOf(change).dump());
    replaceFile(folder_ / kEntryFile, indented(jsonOf(entry_)));
    syncFile(folder_.parent_path());
}

void ActionLog::Writer::finish(const ActionOutcome& outcome) {
    entry_.state = outcome.state;
    entry_.outcome = outcome.text;
    entry_.hasInverse = outcome.canUndo;
    if (outcome.changed) replaceFile(folder_ / kChangeFile, jsonOf(*outcome.changed).dump());
    replaceFile(folder_ / kEntryFile, indented(jsonOf(entry_)));
}

Path ActionLog::folderOf(int64_t number) const { return folder_ / fmt::format("{:06}", number); }

std::vector<int64_t> ActionLog::numbers() const {
    std::vector<int64_t> numbers;
    if (!fs::exists(folder_)) return numbers;
    for (const fs::directory_entry& each : fs::directory_iterator(folder_)) {
        const int64_t number = parseLong(each.path().filename().string()).value_or(0);
        if (number > 0 && number < INT32_MAX && each.path() == folderOf(number)) numbers.push_back(number);
    }
    std::ranges::sort(numbers);
    return numbers;
}

ActionLog::Writer ActionLog::begin(LogEntry entry, const Change& change) const {
    fs::create_directories(folder_);
    const std::vector<int64_t> taken = numbers();
    entry.number = taken.empty() ? 1 : taken.back() + 1;
    while (!fs::create_directory(folderOf(entry.number))) ++entry.number;
    const Path folder = folderOf(entry.number);
    return {folder, std::move(entry), change};
}

std::vector<LogEntry> ActionLog::entries() const {
    std::vector<LogEntry> entries;
    for (const int64_t number : numbers()) {
        // Without that file nothing was sent.
        std::error_code unreadable;
        if (!fs::exists(folderOf(number) / kEntryFile, unreadable) && !unreadable) continue;
        const Result<LogEntry> read = attempt([&] { return readEntry(folderOf(number)); });
        LogEntry entry =
            read ? *read
                 : LogEntry{.title = "Unreadable entry", .state = State::kUnknown, .outcome = read.error().message};
        entry.number = number;
        const auto undone = std::ranges::lower_bound(entries, entry.undoes, {}, &LogEntry::number);
        if (entry.state == State::kDone && undone != entries.end() && undone->number == entry.undoes)
            undone->undoneBy = number;
        entries.push_back(std::move(entry));
    }
    return entries;
}

Change ActionLog::changeOf(int64_t number) const {
    const Path file = folderOf(number) / kChangeFile;
    Result<Change> change = attempt([&] { return changeFromJson(parseJson(readFile(file, size_t{4} << 30))); });
    if (!change) fail(ErrorCode::kIo, "Cannot read {}. {}", file.string(), change.error().message);
    return std::move(*change);
}

}  // namespace henge
