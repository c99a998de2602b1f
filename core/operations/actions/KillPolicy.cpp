#include "core/operations/actions/KillPolicy.h"

#include <algorithm>
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

constexpr const char* kOverlordKill = "druid.manager.segments.killUnused";

struct Deadline {
    Millis time = 0;
    std::string setting;
};

/// A setting that is negative, or cannot be read, gives no time at all.
Millis after(Millis time, const std::string& setting) {
    const Period period = attempt([&] { return parsePeriod(setting); }).value_or(Period());
    return shifted(time, period, 1);
}

bool isOn(const ProcessProperties& settings, std::string_view key) {
    return asciiLower(settings.textOr(key, "")) == "true";
}

std::optional<Deadline> coordinatorDeadline(const ProcessProperties& settings, const DynamicConfig* config,
                                            const std::vector<SegmentId>& segments, Millis now) {
    if (!isOn(settings, "druid.coordinator.kill.on")) return std::nullopt;
    std::set<Name> whitelist;
    if (config && config->json["killDataSourceWhitelist"].isArray()) {
        for (const Json& name : config->json.list("killDataSourceWhitelist")) whitelist.emplace(name.asString());
    }
    std::optional<Millis> firstEnd;
    for (const SegmentId& id : segments) {
        if (whitelist.empty() || whitelist.contains(id.dataSource))
            firstEnd = std::min(firstEnd.value_or(INT64_MAX), id.interval.end);
    }
    if (!firstEnd) return std::nullopt;

    const std::string buffer = settings.textOr("druid.coordinator.kill.bufferPeriod", "P30D");
    const std::string retention = settings.textOr("druid.coordinator.kill.durationToRetain", "P90D");
    Deadline buffered{after(now, buffer), "druid.coordinator.kill.bufferPeriod is " + buffer};
    if (isOn(settings, "druid.coordinator.kill.ignoreDurationToRetain") || retention.find('-') != std::string::npos)
        return buffered;
    const Millis retained = after(std::min(*firstEnd, parseTime("9999")), retention);
    return retained > buffered.time ? Deadline{retained, "druid.coordinator.kill.durationToRetain is " + retention}
                                    : buffered;
}

std::optional<Deadline> overlordDeadline(const ProcessProperties& settings, Millis now) {
    const Json whole = settings.parsed(kOverlordKill);
    if (!isOn(settings, fmt::format("{}.enabled", kOverlordKill)) && whole["enabled"] != true) return std::nullopt;
    const std::string key = fmt::format("{}.bufferPeriod", kOverlordKill);
    const std::string buffer =
        settings.textOr(key, whole["bufferPeriod"].isString() ? whole.text("bufferPeriod") : "P30D");
    return Deadline{after(now, buffer), key + " is " + buffer};
}

}  // namespace

void noteUndoDeadline(Inquiry& inquiry, const std::vector<SegmentId>& segments, Plan& plan) {
    const std::optional<ProcessProperties> coordinator = inquiry.properties(inquiry.coordinator());
    const std::optional<ProcessProperties> overlord = inquiry.properties(inquiry.overlord());
    const DynamicConfig* config = inquiry.config();
    std::optional<Deadline> deadline =
        coordinator ? coordinatorDeadline(*coordinator, config, segments, inquiry.now()) : std::nullopt;
    if (const auto other = overlord ? overlordDeadline(*overlord, inquiry.now()) : std::nullopt) {
        if (!deadline || other->time < deadline->time) deadline = other;
    }

    if (deadline) {
        plan.undoDeadline = deadline->time;
        plan.warn(
            fmt::format("This cluster deletes unused segments by itself. There is no undo after {} UTC, in {} ({}).",
                        formatBriefTime(deadline->time - deadline->time % kSecond),
                        formatAge(deadline->time - inquiry.now()), deadline->setting));
    }
    if (!coordinator || (!overlord && !inquiry.overlord().isEmpty())) {
        plan.warn("Whether and when the cluster deletes unused segments by itself is not known, so undo may not last.");
    } else if (!deadline) {
        plan.note(
            "The cluster does not delete these segments by itself, so this can be undone until someone kills them.");
    }
}

}  // namespace henge
