#include "core/operations/history/Recorder.h"

#include <absl/strings/ascii.h>
#include <zlib.h>
#include <condition_variable>
#include <thread>
#include "core/monitor/history/HistoryWriter.h"

namespace henge {

namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 200ms;
constexpr Millis kCommitPeriod = kSecond;
constexpr Millis kIdleCommitPeriod = 10 * kSecond;
constexpr size_t kLongestName = 60;

/// It waits a little, for the recorder of a connection that is just being closed.
std::optional<File> lockOf(const Path& history) {
    std::filesystem::create_directories(history.parent_path());
    File lock = File::create(history.string() + ".lock");
    for (int numTries = 0; numTries < 5; ++numTries) {
        if (lock.tryLock()) return lock;
        std::this_thread::sleep_for(kTick);
    }
    return std::nullopt;
}

}  // namespace

Path historyFileOf(const Path& folder, std::string_view key) {
    std::string name(key.substr(0, kLongestName));
    std::ranges::replace_if(name, [](char letter) { return !absl::ascii_isalnum(letter); }, '_');
    return folder /
           fmt::format("{}-{:08x}.henge", name, crc32_z(0, reinterpret_cast<const Bytef*>(key.data()), key.size()));
}

struct Recorder::State {
    State(std::shared_ptr<Connection> source, RecorderOptions given)
        : connection(std::move(source)), options(std::move(given)) {}

    bool isRecording() const { return options.purpose == RecorderOptions::Purpose::kRecording; }

    void record(const std::stop_token& stop) {
        const std::optional<File> fileLock =
            isRecording() || options.file.empty() ? std::nullopt : lockOf(options.file);
        const Path path = isRecording() || fileLock ? options.file : temporary.emplace().path() / "history.henge";
        HistoryWriter writer(path, isRecording() ? HistoryFile::Access::kWriteAlone : HistoryFile::Access::kWriteShared,
                             connection->title(), options.maxBytes);
        Stopwatch sinceCommit;
        for (bool isLast = false; !isLast;) {
            std::unique_lock lock(mutex);
            wake.wait_for(lock, stop, kTick, [&] { return numWanted > numDone; });
            const uint64_t numAsked = numWanted;
            const bool isWanted = numWanted > numDone;
            isLast = stop.stop_requested();
            lock.unlock();

            const auto snapshot = connection->snapshot();
            const Evidence evidence = connection->evidence().all();
            const Millis time = now();
            writer.write(snapshot, time);
            writer.write(evidence, time);
            if (!isLast && !isWanted &&
                sinceCommit.elapsedMillis() < (writer.hasUncommitted() ? kCommitPeriod : kIdleCommitPeriod))
                continue;
            writer.commit(time);
            sinceCommit = {};
            lock.lock();
            numDone = numAsked;
            outcome = path;
            wake.notify_all();
        }
    }

    void recordUntilFault(const std::stop_token& stop) {
        const Result<> result = attempt([&] { record(stop); });
        const std::scoped_lock lock(mutex);
        if (!result) outcome = tl::make_unexpected(result.error());
        wake.notify_all();
    }

    void survey(const std::stop_token& stop) {
        Survey survey(*connection, isRecording() ? SurveyDepth::kThorough : SurveyDepth::kLight);
        std::unique_lock lock(mutex);
        while (!wake.wait_for(lock, stop, kTick, [&] { return !outcome; }) && !stop.stop_requested()) {
            lock.unlock();
            survey.poll(stop);
            lock.lock();
        }
    }

    std::shared_ptr<Connection> connection;
    RecorderOptions options;
    std::optional<TemporaryFolder> temporary;
    std::mutex mutex;
    std::condition_variable_any wake;
    uint64_t numWanted = 0;
    uint64_t numDone = 0;
    Result<Path> outcome;
    std::jthread writing{[this](const std::stop_token& stop) { recordUntilFault(stop); }};
    std::jthread asking{[this](const std::stop_token& stop) { survey(stop); }};
};

Recorder::Recorder(std::shared_ptr<Connection> connection, RecorderOptions options)
    : state_(std::make_unique<State>(std::move(connection), std::move(options))) {}

Recorder::~Recorder() = default;

Result<Path> Recorder::flush() {
    std::unique_lock lock(state_->mutex);
    const uint64_t number = ++state_->numWanted;
    state_->wake.notify_all();
    state_->wake.wait(lock, [&] { return state_->numDone >= number || !state_->outcome; });
    return state_->outcome;
}

}  // namespace henge
