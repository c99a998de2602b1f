#include "core/monitor/UsedSegmentsFollower.h"

#include <algorithm>

namespace henge {

UsedSegmentsFollower::UsedSegmentsFollower(const WatchContext& context, std::optional<Name> dataSource)
    : context_(context), dataSource_(dataSource), druid_(context.route) {}

Millis UsedSegmentsFollower::pauseAfter(size_t numSegments, Millis duration) {
    // Ten minutes from 100,000 segments to a million, and in proportion below and above.
    const Millis forAMillion = static_cast<Millis>(numSegments) * 10 * kMinute / 1'000'000;
    const Millis bySize = std::max(forAMillion, std::min(10 * forAMillion, 10 * kMinute));
    return std::max({5 * kSecond, bySize, std::min(10 * duration, 10 * kMinute)});
}

void UsedSegmentsFollower::setCoordinator(const Result<std::string>& url) {
    reading_.emplace(context_.loop);
    if (!url) return context_.store.post(PartLost{PartLost::Part::kUsedSegments, url.error().message});
    const Millis remaining = pause_ - static_cast<Millis>(sinceLastList_.elapsedMillis());
    reading_->after(std::max<Millis>(remaining, 0), [this, url = *url] { read(url); });
}

void UsedSegmentsFollower::reread(const Result<std::string>& url) {
    pause_ = 0;
    setCoordinator(url);
}

void UsedSegmentsFollower::read(const std::string& url) {
    const auto take = [this, url, askedAt = now(), stopwatch = Stopwatch()](Result<std::vector<UsedSegment>> list) {
        // One slow answer, as during an outage, does not show a Coordinator under strain; two in a row do.
        const auto duration = static_cast<Millis>(stopwatch.elapsedMillis());
        const Millis pause = pauseAfter(list ? list->size() : 0, std::min(duration, lastDuration_));
        lastDuration_ = duration;
        if (list) {
            pause_ = pause;
            sinceLastList_ = {};
            context_.store.post(UsedSegmentsListed{std::move(*list), askedAt, dataSource_});
        } else {
            context_.store.post(PartLost{PartLost::Part::kUsedSegments, list.error().message});
        }
        reading_->after(pause, [this, url] { read(url); });
    };
    druid_.listUsedSegments(url, dataSource_, reading_->token(), reading_->onLoop(take));
}

}  // namespace henge
