#include "core/monitor/metrics/RequestLogFollower.h"

#include <zlib.h>
#include <cerrno>
#include <cstring>
#include <set>
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

namespace fs = std::filesystem;

constexpr size_t kFirstPieceBytes = size_t{64} << 10;
constexpr size_t kMaxLineBytes = size_t{32} << 20;
/// A file with no request this far in is some other file.
constexpr int64_t kMaxPreambleBytes = int64_t{4} << 20;
constexpr size_t kMaxEntries = 100'000;

/// The lines of a plain or gzipped file. Throws kIo.
class LogLines {
public:
    explicit LogLines(const Path& path) : file_(gzopen(path.c_str(), "rbe"), gzclose) {
        if (!file_) fail(ErrorCode::kIo, "Cannot read it: {}.", asciiLower(std::strerror(errno)));
    }

    /// With its line break, if it has one. Empty at the end. A line that is too long comes in pieces.
    std::string_view next() {
        size_t end = 0;
        while ((end = rest_.find('\n')) == std::string_view::npos && refill()) continue;
        const std::string_view line = rest_.substr(0, end == std::string_view::npos ? end : end + 1);
        rest_.remove_prefix(line.size());
        position_ += std::ssize(line);
        return line;
    }

    int64_t position() const { return position_; }

    void skipTo(int64_t position) {
        rest_ = {};
        gzseek(file_.get(), position_ = position, SEEK_SET);
    }

private:
    bool refill() {
        const size_t numKept = rest_.size();
        if (numKept >= kMaxLineBytes) return false;
        if (numKept > 0) std::memmove(buffer_.data(), rest_.data(), numKept);
        if (numKept > buffer_.size() / 2) buffer_.resize(buffer_.size() * 2);
        const int numRead = gzread(file_.get(), buffer_.data() + numKept, buffer_.size() - numKept);
        int code = Z_OK;
        gzerror(file_.get(), &code);
        if (code == Z_ERRNO) fail(ErrorCode::kIo, "Cannot read it: {}.", asciiLower(std::strerror(errno)));
        if (numRead <= 0 && code != Z_OK) fail(ErrorCode::kIo, "Its gzip data is cut short or damaged.");
        rest_ = {buffer_.data(), numKept + numRead};
        return numRead > 0;
    }

    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::string buffer_ = std::string(kFirstPieceBytes, '\0');
    std::string_view rest_;
    int64_t position_ = 0;
};

std::string_view contentOf(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    line = trimmed(line);
    return line.starts_with('#') ? "" : line;
}

std::vector<Path> filesAt(const Path& root) {
    if (fs::is_regular_file(root)) return {root};
    if (!fs::is_directory(root)) fail(ErrorCode::kIo, "There is no file or folder {}.", root.string());
    std::vector<Path> files;
    size_t numEntries = 0;
    for (const auto& entry : fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied)) {
        if (++numEntries > kMaxEntries)
            fail(ErrorCode::kOverBudget, "{} holds too many files; choose the folder of the logs.", root.string());
        if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

bool namesNoServer(const std::string& name) {
    const std::string lower = asciiLower(name);
    return lower.starts_with("request") || lower == "log" || lower == "logs" || lower == "druid" || lower == "var";
}

}  // namespace

std::string serverOfLog(const Path& root, const Path& file) {
    Path name = file == root ? "" : file.parent_path().lexically_relative(root);
    if (name == ".") name.clear();
    std::string stem = file.filename().string();
    stem.resize(std::min(stem.find(".log"), stem.size()));
    // Rotation adds dates and numbers.
    for (size_t at = 0; at + 10 <= stem.size(); ++at) {
        if (stem.compare(at, 2, "20") == 0 && stem[at + 4] == '-' && stem[at + 7] == '-') stem.resize(at);
    }
    stem.resize(stem.find_last_not_of("-_.") + 1);
    if (!stem.empty() && !namesNoServer(stem)) name /= stem;
    while (!name.empty() && namesNoServer(name.filename())) name = name.parent_path();
    if (!name.empty()) return name.string();
    Path folder = fs::absolute(file).lexically_normal().parent_path();
    while (namesNoServer(folder.filename())) folder = folder.parent_path();
    return folder.has_filename() ? folder.filename().string() : file.parent_path().string();
}

LogReading RequestLogFollower::catchUp(const Path& root, const std::stop_token& stop) {
    const Result<std::vector<Path>> files = attempt([&] { return filesAt(root); });
    if (!files) return {.problem = files.error().message};
    std::map<Path, Sighting> before = std::exchange(sightings_[root], {});
    LogReading reading;
    std::string firstSkipped;
    std::set<const Progress*> counted;
    for (const Path& file : *files) {
        if (stop.stop_requested()) break;
        Sighting& sighting = sightings_[root][file] = std::move(before[file]);
        look(file, serverOfLog(root, file), sighting, stop);
        if (reading.problem.empty() && !sighting.problem.empty())
            reading.problem = fmt::format("{}: {}", file.string(), sighting.problem);
        if (!sighting.progress || !counted.insert(sighting.progress).second) continue;
        ++reading.numFiles;
        reading.numRequests += sighting.progress->numRequests;
        reading.numSkipped += sighting.progress->numSkipped;
        if (firstSkipped.empty()) firstSkipped = sighting.progress->firstSkipped;
    }
    if (reading.problem.empty()) reading.problem = firstSkipped;
    return reading;
}

void RequestLogFollower::look(const Path& file, const std::string& server, Sighting& sighting,
                              const std::stop_token& stop) {
    const Result<> outcome = attempt([&] {
        const std::pair sizeAndTime(fs::file_size(file), fs::last_write_time(file));
        if (sizeAndTime != sighting.sizeAndTime) {
            sighting = {};
            read(file, server, sighting, stop);
            if (!stop.stop_requested()) sighting.sizeAndTime = sizeAndTime;
        }
    });
    if (!outcome) sighting.problem = outcome.error().message;
}

void RequestLogFollower::read(const Path& file, const std::string& server, Sighting& sighting,
                              const std::stop_token& stop) {
    LogLines lines(file);
    Progress fresh;
    const auto skip = [&](Progress& progress, const Error& error) {
        if (progress.numSkipped++ == 0)
            progress.firstSkipped = fmt::format("{}, line {}: {}", file.string(), progress.numLines, error.message);
    };

    std::string_view line;
    while (!(line = lines.next()).empty() && lines.position() - std::ssize(line) < kMaxPreambleBytes) {
        if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
            sighting.problem = "It is in UTF-16; save it as UTF-8.";
            return;
        }
        if (contentOf(line).empty()) {
            ++fresh.numLines;
            continue;
        }
        const auto first = attempt([&] { return RequestLineReader().readLine(contentOf(line)); });
        if (first) break;
        ++fresh.numLines;
        skip(fresh, first.error());
        if (fresh.numSkipped == 1) sighting.problem = "It holds no request. " + first.error().message;
    }
    const int64_t origin = lines.position() - std::ssize(line);
    if (line.empty() || origin >= kMaxPreambleBytes) return;

    Progress& progress = logs_.try_emplace(std::hash<std::string_view>()(contentOf(line)), fresh).first->second;
    sighting = {.progress = &progress};
    if (progress.numBytes > 0) {
        lines.skipTo(origin + progress.numBytes);
        line = lines.next();
    }
    RequestLineReader& reader = readers_[server];
    for (; !line.empty() && !stop.stop_requested(); line = lines.next()) {
        const std::string_view content = contentOf(line);
        auto query = attempt([&] { return content.empty() ? std::nullopt : reader.readLine(content); });
        const bool isEnded = line.ends_with('\n');
        if (!query && !isEnded && line.size() < kMaxLineBytes) {
            sighting.problem = "Its last line is unfinished.";
            return;
        }
        progress.numBytes = lines.position() - origin;
        if (isEnded) ++progress.numLines;
        if (!query) {
            skip(progress, query.error());
            continue;
        }
        if (!content.empty()) ++progress.numRequests;
        if (std::optional<ReportedQuery>& counted = *query) {
            counted->server = server;
            store_.add(LatencyFeed::kRequestLog, std::move(*counted));
        }
    }
}

}  // namespace henge
