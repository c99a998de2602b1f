#include "core/node/query/QuerySettings.h"

#include "core/base/JsonParser.h"
#include "core/base/Platform.h"
#include "core/query/metadata/SegmentAnalysis.h"

namespace henge {

namespace {

constexpr int64_t kMaxCount = INT32_MAX;
constexpr std::string_view kContextKey = "druid.query.default.context";
constexpr std::string_view kAnalysisTypesKey = "druid.query.segmentMetadata.defaultAnalysisTypes";
constexpr std::string_view kLanesKey = "druid.query.scheduler.laning.lanes";

/// Druid lets any number of requests wait for a thread. Each holds memory here, so there is a bound: this many a
/// thread.
constexpr int64_t kDefaultWaitingPerThread = 4;

void checkSetting(std::string_view key, const std::function<void()>& check) {
    if (const auto result = attempt(check); !result) {
        fail(ErrorCode::kInvalidInput, "The setting {} is wrong. {}", key, result.error().message);
    }
}

/// A map that is given as one JSON object, as a setting for each entry, or both.
Json mapSetting(const Properties& properties, std::string_view key) {
    Json map = properties.json(key);
    checkSetting(key, [&] { map = Json::Object(map.asObject()); });
    for (const auto& [name, text] : properties.withPrefix(fmt::format("{}.", key))) {
        const std::string& value = text;
        map.set(name.substr(key.size() + 1), attempt([&] { return parseJson(value); }).value_or(Json(value)));
    }
    return map;
}

int64_t percentOf(int64_t total, int64_t percent) { return (total * percent + 99) / 100; }

void readManualLanes(const Properties& properties, int64_t numThreads, QueryCapacity& capacity) {
    const bool isPercent = properties.flagOr("druid.query.scheduler.laning.isLimitPercent", false);
    const Json lanes = mapSetting(properties, kLanesKey);
    checkSetting(kLanesKey, [&] {
        if (lanes.asObject().empty()) fail(ErrorCode::kInvalidInput, "The manual strategy needs at least one lane.");
        for (const auto& lane : lanes.asObject()) {
            const int64_t limit = lanes.integer(lane.first);
            if (const int64_t most = isPercent ? 100 : kMaxCount; limit < 1 || limit > most) {
                fail(ErrorCode::kInvalidInput, "The limit of \"{}\" must be from 1 to {}.", lane.first, most);
            }
            capacity.lanes[lane.first] = isPercent ? percentOf(numThreads, limit) : limit;
        }
    });
}

void readLanes(const Properties& properties, int64_t numThreads, QueryCapacity& capacity) {
    const std::string strategy = properties.find("druid.query.scheduler.laning.strategy").value_or("none");
    if (strategy == "hilo") {
        constexpr std::string_view kKey = "druid.query.scheduler.laning.maxLowPercent";
        if (!properties.find(kKey)) fail(ErrorCode::kInvalidInput, "The hilo strategy needs the setting {}.", kKey);
        capacity.laneOfLowPriorities = "low";
        capacity.lanes["low"] = percentOf(numThreads, properties.integerOr(kKey, 100, 1, 100));
    } else if (strategy == "manual") {
        readManualLanes(properties, numThreads, capacity);
    } else if (strategy != "none") {
        fail(ErrorCode::kInvalidInput,
             "The setting druid.query.scheduler.laning.strategy must be none, hilo or manual, not \"{}\".", strategy);
    }
}

QueryCapacity readCapacity(const Properties& properties) {
    const auto numCores = static_cast<int64_t>(numUsableCores());
    const int64_t druidsDefault = std::max<int64_t>(10, numCores * 17 / 16 + 2) + 30;
    const int64_t numThreads = properties.integerOr("druid.server.http.numThreads", druidsDefault, 1, kMaxCount);
    QueryCapacity capacity;
    if (properties.flagOr("druid.server.http.enableRequestLimit", false)) {
        // Druid keeps one thread for refusing the rest.
        capacity.total = std::max<int64_t>(numThreads - 1, 1);
    } else {
        capacity.total = numThreads + properties.integerOr("druid.server.http.queueSize",
                                                           numThreads * kDefaultWaitingPerThread, 1, kMaxCount);
    }
    const int64_t numScheduled = properties.integerOr("druid.query.scheduler.numThreads", 0, -kMaxCount, kMaxCount);
    const bool isScheduled = numScheduled > 0 && numScheduled < numThreads;
    if (isScheduled) capacity.total = numScheduled;
    readLanes(properties, isScheduled ? numScheduled : numThreads, capacity);
    return capacity;
}

}  // namespace

QuerySettings::QuerySettings(const Properties& properties)
    : capacity(readCapacity(properties)),
      defaultTimeout(properties.integerOr("druid.server.http.defaultQueryTimeout", 5 * kMinute, 0, INT64_MAX)),
      defaultContext(mapSetting(properties, kContextKey)),
      defaultAnalysisTypes(properties.json(kAnalysisTypesKey)) {
    const Millis most = properties.integerOr("druid.server.http.maxQueryTimeout", INT64_MAX, 1, INT64_MAX);
    if (most != INT64_MAX) maxTimeout = most;
    checkSetting(kContextKey, [&] { timeoutOf(QueryContext(defaultContext)); });
    checkSetting(kAnalysisTypesKey, [&] { AnalysisTypes::parse(defaultAnalysisTypes); });
}

void QuerySettings::applyDefaults(Json& query) const {
    if (!defaultAnalysisTypes.isNull() && query["queryType"] == "segmentMetadata" && !query.has("analysisTypes")) {
        query.set("analysisTypes", defaultAnalysisTypes);
    }
    if (defaultContext.asObject().empty()) return;
    Json context = query["context"];
    for (const auto& [key, value] : defaultContext.asObject()) {
        if (!context.has(key)) context.set(key, value);
    }
    query.set("context", std::move(context));
}

Millis QuerySettings::timeoutOf(const QueryContext& context) const {
    const bool isAsked = context.json.has("timeout");
    const Millis timeout = isAsked || context.json.has("defaultTimeout") ? context.timeout : defaultTimeout;
    if (!maxTimeout) return timeout;
    if (isAsked && timeout > *maxTimeout) {
        fail(ErrorCode::kInvalidContext, "The timeout of {} ms is over druid.server.http.maxQueryTimeout, which is {}.",
             timeout, *maxTimeout);
    }
    return timeout == 0 ? *maxTimeout : std::min(timeout, *maxTimeout);
}

}  // namespace henge
