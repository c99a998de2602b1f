#include "core/model/Coordination.h"

#include "core/base/JsonParser.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

DynamicConfig DynamicConfig::fromJson(const Json& json) {
    DynamicConfig config{.isPaused = json.flagOr("pauseCoordination", false),
                         .hasSmartLoading = json.flagOr("smartSegmentLoading", false),
                         .queueCap = json.integerOr("maxSegmentsInNodeLoadingQueue", 0),
                         .throttleLimit = json.integerOr("replicationThrottleLimit", 500),
                         .maxMoves = json.integerOr("maxSegmentsToMove", 100),
                         .usesRoundRobin = json.flagOr("useRoundRobinSegmentAssignment", false),
                         .overshadowedGrace = json.integerOr("millisToWaitBeforeDeleting", 15 * kMinute),
                         .json = json};
    for (const Json& server : json.list("decommissioningNodes")) config.decommissioning.emplace(server.asString());
    for (const auto& [target, source] : json["cloneServers"].asObject()) config.cloneTargets.emplace(target);
    return config;
}

CoordinatorRuns CoordinatorRuns::fromJson(const Json& duties) {
    for (const Json& group : duties.list("dutyGroups")) {
        if (group["name"] != "HistoricalManagementDuties") continue;
        const auto time = [&](std::string_view key) {
            return group.has(key) ? std::optional(parseTime(group.text(key))) : std::nullopt;
        };
        return {time("lastRunStart"), time("lastRunEnd"),
                std::clamp<Millis>(group.integerOr("avgRuntimeMillis", 0), 0, kDay)};
    }
    return {};
}

std::optional<AuditEntry> AuditEntry::latestIn(const Json& history) {
    if (history.asArray().empty()) return std::nullopt;
    const Json& entry = history.asArray().front();
    const Json& info = entry["auditInfo"];
    const std::string author = info.optionalText("author").value_or("");
    return AuditEntry{parseTime(entry.text("auditTime")),
                      author.empty() ? info.optionalText("ip").value_or("") : author,
                      info.optionalText("comment").value_or(""), entry.optionalText("key").value_or("")};
}

std::string AuditEntry::describe() const {
    return fmt::format("at {} UTC{}{}", formatBriefTime(time - time % kSecond),
                       author.empty() ? "" : " by " + shortened(author, 80),
                       comment.empty() ? "" : " (\"" + shortened(comment, 200) + "\")");
}

std::string ProcessProperties::textOr(std::string_view key, std::string_view fallback) const {
    const Json& value = (*json_)[key];
    return value.isString() ? std::string(trimmed(value.asString())) : std::string(fallback);
}

Json ProcessProperties::parsed(std::string_view key) const {
    return attempt([&] { return parseJson(textOr(key, "null")); }).value_or(Json());
}

Millis ProcessProperties::durationOr(std::string_view key, Millis fallback) const {
    const Result<Period> period = attempt([&] { return parsePeriod(textOr(key, "")); });
    return period ? shifted(0, *period, 1) : fallback;
}

}  // namespace henge
