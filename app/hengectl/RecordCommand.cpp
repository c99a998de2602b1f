#include <CLI/CLI.hpp>
#include <condition_variable>
#include <thread>
#include "app/hengectl/CommandLine.h"
#include "app/hengectl/Output.h"
#include "core/base/JsonWriter.h"
#include "core/base/Platform.h"
#include "core/base/Properties.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/history/JournalSearch.h"
#include "core/operations/history/Recorder.h"
#include "core/operations/history/Replay.h"

namespace henge {

namespace {

constexpr int64_t kLeastBytes = int64_t{1} << 20;

struct RecordArguments {
    std::string file;
    std::optional<std::string> length;
    std::string maxSize = "256MiB";
};

/// Call it before any other thread starts. A second signal ends the process at once.
std::stop_token tokenOfStopSignal() {
    holdStopSignals();
    const std::stop_source source;
    std::thread([source] {
        waitForStopSignal();
        source.request_stop();
        waitForStopSignal();
        std::_Exit(static_cast<int>(ExitCode::kCouldNotWork));
    }).detach();
    return source.get_token();
}

void printSummary(const Options& options, const Path& file) {
    JournalSearch all;
    orThrow(all.update(file, {}));
    if (all.watchedTimes.empty()) fail(ErrorCode::kUnavailable, "Nothing has been recorded in {}.", file.string());
    const Interval span{all.watchedTimes.front().start, all.watchedTimes.back().end};
    if (options.isJson) {
        print(indented(Json::Object{{"file", file.string()},
                                    {"start", formatTime(span.start)},
                                    {"end", formatTime(span.end)},
                                    {"events", all.numEntries},
                                    {"bytes", all.numBytes}}) +
              "\n");
    } else {
        print(fmt::format("Recorded {} from {} to {} in {} ({}).\n", countOf(all.numEntries, "event"),
                          momentText(span.start), momentText(span.end), printable(file.string()),
                          formatBytes(all.numBytes)));
    }
}

ExitCode record(const Options& options, const RecordArguments& arguments) {
    if (!options.cluster) fail(ErrorCode::kInvalidInput, "Name the cluster to record, with --zk, --url or --profile.");
    if (options.dataSource)
        fail(ErrorCode::kInvalidInput, "A recording holds the whole cluster; leave out --datasource.");
    const Millis length = arguments.length ? parseTypedLength(*arguments.length) : INT64_MAX;
    const int64_t maxBytes = parseByteSize(arguments.maxSize).value_or(0);
    if (maxBytes < kLeastBytes)
        fail(ErrorCode::kInvalidInput, "--max-size takes a size from 1MiB, not \"{}\".", arguments.maxSize);
    const Path file = arguments.file;
    if (file.empty()) fail(ErrorCode::kInvalidInput, "FILE is empty.");
    if (std::filesystem::exists(file))
        fail(ErrorCode::kInvalidInput, "{} exists already; choose another name.", arguments.file);
    if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path()))
        fail(ErrorCode::kIo, "There is no folder {}.", file.parent_path().string());

    const std::stop_token stop = tokenOfStopSignal();
    {
        Recorder recorder(options.connect({}), {RecorderOptions::Purpose::kRecording, file, maxBytes});
        orThrow(recorder.flush());
        printNote(fmt::format("Recording to {}. Ctrl+C ends it.", arguments.file));
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        for (const Stopwatch stopwatch; !stop.stop_requested();) {
            const Millis rest = length - static_cast<Millis>(stopwatch.elapsedMillis());
            if (rest <= 0) break;
            sleeper.wait_for(lock, stop, std::chrono::milliseconds(std::min(rest, kSecond)), [] { return false; });
            orThrow(recorder.flush());
        }
    }
    printSummary(options, file);
    return ExitCode::kAllWell;
}

}  // namespace

void addRecordCommand(CommandLine& commandLine) {
    const auto arguments = std::make_shared<RecordArguments>();
    CLI::App* command = commandLine.add("record", "Record the cluster to a file, for \"henge FILE\" and --recording",
                                        [arguments](const Options& options) { return record(options, *arguments); });
    command->add_option("FILE", arguments->file, "A new file, such as outage.henge")->type_name("")->required();
    command->add_option("--for", arguments->length, "Stop after this long, such as 90s or 10m; otherwise at Ctrl+C")
        ->type_name("LENGTH");
    command->add_option("--max-size", arguments->maxSize, "Beyond this size, the oldest part is cut")
        ->type_name("SIZE")
        ->capture_default_str();
}

}  // namespace henge
