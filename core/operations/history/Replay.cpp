#include "core/operations/history/Replay.h"

#include <absl/time/time.h>
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/monitor/history/HistoryReader.h"

namespace henge {

namespace {

using enum Question::Topic;

std::vector<Interval> watchedTimesOf(const HistoryReader& reader, const Path& file) {
    std::vector<Interval> times = reader.watchedTimes();
    if (times.empty()) fail(ErrorCode::kUnavailable, "Nothing has been recorded in {}.", file.string());
    return times;
}

Millis nearestWatched(const std::vector<Interval>& times, Millis moment) {
    const auto later = std::ranges::upper_bound(times, moment, {}, &Interval::start);
    return later == times.begin() ? later->start : std::min(moment, std::prev(later)->end);
}

class Replay final : public Connection {
public:
    Replay(const Path& file, std::optional<Millis> moment, Unwatched unwatched, const std::stop_token& stop)
        : reader_(file), title_(reader_.title()) {
        const std::vector<Interval> times = watchedTimesOf(reader_, file);
        moment_ = nearestWatched(times, moment.value_or(times.back().end));
        if (moment && *moment != moment_ && unwatched == Unwatched::kRefuse) {
            fail(ErrorCode::kInvalidInput, "Nothing was recorded at {}. The recording runs from {} to {}{}.",
                 formatTime(*moment), formatTime(times.front().start), formatTime(times.back().end),
                 times.size() > 1 ? ", with gaps" : "");
        }
        snapshot_ = reader_.snapshotAt(moment_, stop);
        evidence().keepForever();
    }

    std::string title() const override { return title_; }
    std::shared_ptr<const ClusterSnapshot> snapshot() const override { return snapshot_; }
    std::optional<Millis> pastMoment() const override { return moment_; }
    void learn(LoadFailureLearned /*failure*/) override {}

    Result<std::vector<ColumnSummary>> columnsOf(Name /*dataSource*/, const std::stop_token& /*stop*/) override {
        return refusal();
    }

    Evidence gather(const std::vector<Question>& questions, const std::stop_token& /*stop*/) override {
        const std::scoped_lock lock(mutex_);
        Evidence evidence;
        for (const Question& question : questions)
            evidence[question] = std::make_shared<const Answer>(recall(question));
        return evidence;
    }

    Result<QueryAnswer> answer(const Json& /*query*/, const QueryTarget& /*target*/,
                               const std::stop_token& /*stop*/) override {
        return refusal();
    }

private:
    static tl::unexpected<Error> refusal() {
        return failed(ErrorCode::kNotAllowed, "A recording holds no rows, so it cannot be queried.");
    }

    Answer unknown(std::string problem) const {
        return {.outcome = Answer::Outcome::kUnreachable, .problem = std::move(problem), .time = moment_};
    }

    Answer recall(const Question& question) const {
        if (question.topic == kUsedSegments) return usedSegmentsOf(question.dataSource);
        Result<std::optional<Answer>> answer = attempt([&] { return reader_.answerAt(question, moment_); });
        if (!answer) return unknown(answer.error().message);
        if (!*answer || isOvertaken(question, (*answer)->time))
            return unknown("That was not recorded for this moment.");
        return std::move(**answer);
    }

    /// Routes from before a change of copies would blame a Broker for lagging when it did not.
    bool isOvertaken(const Question& question, Millis answeredAt) const {
        return question.topic == kRoutes && std::ranges::any_of(*snapshot_->activity, [&](const Activity& activity) {
                   if (activity.time <= answeredAt || activity.kind == Activity::Kind::kFailed) return false;
                   if (!activity.segment) return activity.subject == roleName(ServerRole::kHistorical);
                   return activity.segment->dataSource == question.dataSource &&
                          activity.segment->interval.overlaps(question.interval);
               });
    }

    Answer usedSegmentsOf(Name dataSource) const {
        const Freshness& used = snapshot_->usedSegments;
        if (used.state != Freshness::State::kLive)
            return unknown(used.problem.empty() ? "They had not been read yet." : used.problem);
        Answer answer{.time = used.asOf, .status = 200};
        for (const auto& chunk : snapshot_->segments.chunks()) {
            if (chunk->back().id.dataSource < dataSource || dataSource < chunk->front().id.dataSource) continue;
            for (const SegmentRow& row : *chunk) {
                if (row.id.dataSource != dataSource || (row.usage != Usage::kUsed && row.usage != Usage::kOvershadowed))
                    continue;
                UsedSegment& segment = answer.segments.emplace_back();
                static_cast<SegmentSummary&>(segment) = row;
                segment.isOvershadowed = row.usage == Usage::kOvershadowed;
                segment.numWantedCopies = row.numWantedCopies;
            }
        }
        return answer;
    }

    std::mutex mutex_;
    HistoryReader reader_;
    std::string title_;
    Millis moment_ = 0;
    std::shared_ptr<const ClusterSnapshot> snapshot_;
};

}  // namespace

bool looksLikeRecording(const Path& path) {
    constexpr std::string_view kMagic = "SQLite format 3";
    return attempt([&] {
               if (!std::filesystem::is_regular_file(path)) return false;
               if (path.extension() == ".henge") return true;
               std::string start(kMagic.size(), ' ');
               File::openToRead(path).read(start.data(), start.size());
               return start == kMagic;
           })
        .value_or(false);
}

Result<std::unique_ptr<Connection>> openReplay(const Path& file, std::optional<Millis> moment, Unwatched unwatched,
                                               const std::stop_token& stop) {
    return attempt(
        [&]() -> std::unique_ptr<Connection> { return std::make_unique<Replay>(file, moment, unwatched, stop); });
}

Millis parseTypedLength(std::string_view text) {
    absl::Duration length;
    if (!absl::ParseDuration(std::string(trimmed(text)), &length) || length < absl::ZeroDuration() ||
        length > absl::Hours(24 * 3650))
        fail(ErrorCode::kInvalidInput, "\"{}\" is not a length of time, such as 90s, 10m or 1h30m.",
             shortened(text, 80));
    return absl::ToInt64Milliseconds(length);
}

Result<Millis> parseMoment(const Path& file, std::string_view text, const TimeZone& zone) {
    return attempt([&] {
        const std::vector<Interval> times = watchedTimesOf(HistoryReader(file), file);
        const Interval span{times.front().start, times.back().end};
        text = trimmed(text);
        TimeZone typedZone = zone;
        if (const size_t named = text.rfind(" UTC"); named != std::string_view::npos) {
            typedZone = parseTypedZone(text.substr(named + (text.ends_with("UTC") ? 1 : 4)));
            text = text.substr(0, named);
        }
        if (text == "start" || text == "end") return text == "start" ? span.start : span.end;
        if (text.starts_with('+')) return span.start + parseTypedLength(text.substr(1));
        if (text.starts_with('-')) return span.end - parseTypedLength(text.substr(1));
        const size_t colon = text.find(':');
        if (colon > 2) return parseTypedRange(text, typedZone, now()).start;
        const std::string day = formatTime(typedZone.toLocal(span.end)).substr(0, 10);
        const Millis onLastDay =
            parseTypedRange(fmt::format("{} {}{}", day, colon == 1 ? "0" : "", text), typedZone, now()).start;
        return onLastDay > span.end && onLastDay - kDay >= span.start ? onLastDay - kDay : onLastDay;
    });
}

std::string momentText(Millis moment, const TimeZone& zone) {
    const std::string time = formatTime(moment, zone.offsetAt(moment));
    return fmt::format("{} {} UTC{}", time.substr(0, 10), time.substr(11, 8),
                       time.ends_with('Z') ? "" : time.substr(time.size() - 6));
}

Result<> saveRecording(const Path& history, const Path& target) {
    return attempt([&] { HistoryReader(history).copyTo(target); });
}

}  // namespace henge
