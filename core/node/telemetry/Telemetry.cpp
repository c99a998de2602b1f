#include "core/node/telemetry/Telemetry.h"

#include <future>

#include "core/base/EventLoop.h"
#include "core/base/Log.h"
#include "core/net/HostAndPort.h"
#include "core/node/NodeSettings.h"
#include "core/node/telemetry/Monitors.h"
#include "core/node/telemetry/QueryDimensions.h"
#include "core/node/telemetry/RequestLog.h"

namespace henge {

namespace {

constexpr int64_t kMaxWaitingBytes = 64 << 20;

/// Roughly. It runs on the query's thread, so it only walks.
int64_t memoryOf(const Json& value) {
    int64_t numBytes = 2 * sizeof(Json);
    if (value.isString()) numBytes += std::ssize(value.asString());
    if (value.isArray()) {
        for (const Json& element : value.asArray()) numBytes += memoryOf(element);
    } else if (value.isObject()) {
        for (const auto& [name, member] : value.asObject()) numBytes += std::ssize(name) + memoryOf(member);
    }
    return numBytes;
}

void emitMetrics(const QueryReport& report, ServiceEmitter& emitter) {
    if (!emitter.isWanted()) return;
    const auto whole = [](double millis) { return static_cast<int64_t>(millis); };
    const Millis time = report.startedAt + whole(report.millis);
    const ServiceEmitter::Dimensions ofQuery(dimensionsOf(report.query));
    for (const SegmentTiming& segment : report.segments) {
        const ServiceEmitter::Dimensions ofSegment = ofQuery.with("segment", segment.id);
        emitter.metric("query/wait/time", whole(segment.waitMillis), time, ofSegment);
        emitter.metric("query/segment/time", whole(segment.millis), time, ofSegment);
        // The node has no result cache, so the two are the same.
        emitter.metric("query/segmentAndCache/time", whole(segment.millis), time, ofSegment);
    }
    emitter.metric("query/cpu/time", report.cpuMicros, time, ofQuery);
    const ServiceEmitter::Dimensions ofRequest =
        ofQuery.with("remoteAddress", report.remoteAddress).with("success", report.failure ? "false" : "true");
    emitter.metric("query/time", whole(report.millis), time, ofRequest);
    if (report.numBytes >= 0) emitter.metric("query/bytes", report.numBytes, time, ofRequest);
}

void runGuarded(const std::function<void()>& task) {
    if (const Result<> done = attempt(task); !done)
        logWarning("Cannot write logs and metrics. {}", done.error().message);
}

}  // namespace

/// Only the loop's tasks write, so a query never waits for the log, a file or a recipient.
struct Telemetry::State {
    State(const NodeSettings& settings, const ServedSegments& served)
        : emitter(settings.service, HostAndPort{settings.host, settings.port}.str(), makeEmitter(settings.properties)),
          requests(settings.properties, emitter),
          monitors(settings, served) {}

    void submit(int64_t numBytes, std::function<void()> task) {
        if (numWaitingBytes > kMaxWaitingBytes) {
            ++numDropped;
            return;
        }
        numWaitingBytes += numBytes;
        loop.post([this, numBytes, task = std::move(task)] {
            runGuarded(task);
            numWaitingBytes -= numBytes;
            if (const int64_t numLost = numDropped.exchange(0))
                losses.note(numLost, "They came faster than they could be written.");
        });
    }

    void repeat(Millis delay, Millis period, const std::function<void()>& task) {
        loop.postAfter(delay, [this, period, task] {
            repeat(period, period, task);
            runGuarded(task);
        });
    }

    ServiceEmitter emitter;
    RequestLog requests;
    Monitors monitors;
    LossWarning losses{"Logging", "query report"};
    std::atomic<int64_t> numWaitingBytes = 0;
    std::atomic<int64_t> numDropped = 0;
    EventLoop loop;
};

Telemetry::Telemetry(const NodeSettings& settings, const ServedSegments& served)
    : state_(std::make_unique<State>(settings, served)) {
    State& state = *state_;
    if (state.emitter.isWanted()) {
        state.repeat(state.monitors.period(), state.monitors.period(),
                     [&state] { state.monitors.emitTo(state.emitter); });
    }
    if (state.requests.isWanted()) state.repeat(0, kHour, [&state] { state.requests.deleteOldFiles(); });
    if (!state.emitter.isWanted() && !state.requests.isWanted()) state_.reset();
}

Telemetry::~Telemetry() {
    if (!state_) return;
    std::promise<void> reached;
    state_->loop.post([&] { reached.set_value(); });
    reached.get_future().wait();
    state_->loop.stop();
}

void Telemetry::report(QueryReport report) {
    // Druid, too, says nothing of a request that is no query.
    if (!state_ || !report.query.isObject()) return;
    state_->monitors.countQuery(report.failure);
    const int64_t numBytes = memoryOf(report.query) + 200 * (std::ssize(report.segments) + 2);
    state_->submit(numBytes, [&state = *state_, report = std::move(report)]() mutable {
        emitMetrics(report, state.emitter);
        state.requests.write(std::move(report));
    });
}

void Telemetry::reportFailedLoad(const std::string& segment, const Error& error) {
    if (!state_ || error.code == ErrorCode::kCancelled) return;
    const Json data = Json::Object{{"segment", segment}, {"exceptionMessage", error.message}};
    state_->submit(memoryOf(data), [&state = *state_, data, time = now()] {
        state.emitter.alert("Failed to load segment", data, time);
    });
}

}  // namespace henge
