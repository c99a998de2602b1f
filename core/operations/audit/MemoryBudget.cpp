#include "core/operations/audit/MemoryBudget.h"

#include "core/operations/Investigation.h"

namespace henge {

namespace {

constexpr Millis kRetryAge = 2 * kMinute;
/// For a release that does not announce when it started.
constexpr Millis kRenewAge = 15 * kMinute;
/// No machine has as much, and sums of such sizes cannot overflow.
constexpr int64_t kAbsurdBytes = int64_t{1} << 60;

/// A JVM that has no limit, or cannot tell it, gives -1 or the largest long.
std::optional<int64_t> limitIn(const Json& value) {
    if (!value.isInteger() || value.asInteger() < 0 || value.asInteger() >= kAbsurdBytes) return std::nullopt;
    return value.asInteger();
}

JvmLimits limitsIn(const Answer& status, const Server& server) {
    const Json& memory = status.json["memory"];
    JvmLimits limits{limitIn(memory["maxMemory"]), limitIn(memory["directMemory"]), status.problem, now(),
                     server.startedAt};
    if (limits.problem.empty() && !(limits.heapBytes && limits.directBytes))
        limits.problem = "Its /status does not tell.";
    // Henge's node has no heap, and gives the machine's RAM in its place.
    if (status.json["version"].isString() && status.json.text("version").starts_with("henge-"))
        limits.ramBytes = std::exchange(limits.heapBytes, 0).value_or(0);
    return limits;
}

}  // namespace

const JvmLimits* JvmSurvey::find(const Server& server) const {
    const auto found = limits_.find(server.name);
    return found != limits_.end() && found->second.startedAt == server.startedAt ? &found->second : nullptr;
}

std::vector<const Server*> JvmSurvey::due(const ClusterSnapshot& snapshot) const {
    std::vector<const Server*> servers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        const JvmLimits* known = find(server);
        if (!known || now() - known->askedAt > (known->heapBytes ? kRenewAge : kRetryAge)) servers.push_back(&server);
    }
    // Or servers that never answer could keep the others waiting.
    std::ranges::stable_sort(servers, {},
                             [&](const Server* server) { return find(*server) ? find(*server)->askedAt : 0; });
    servers.resize(std::min(servers.size(), kStepSize));
    return servers;
}

Result<JvmSurvey> JvmSurvey::step(Connection& connection, const std::stop_token& stop) const {
    const auto snapshot = connection.snapshot();
    const std::vector<const Server*> servers = due(*snapshot);
    JvmSurvey next = *this;
    std::erase_if(next.limits_, [&](const auto& entry) { return !snapshot->findHistorical(entry.first); });
    return investigate(connection, 0, stop,
                       [&](Inquiry& inquiry) {
                           for (const Server* server : servers) {
                               if (const Answer* status = inquiry.ask({Question::Topic::kStatus, server->name}))
                                   next.limits_[server->name] = limitsIn(*status, *server);
                           }
                       })
        .map([&] { return std::move(next); });
}

std::optional<int64_t> MemoryBudget::neededBytes() const {
    if (!servedBytes || !heapBytes || !directBytes) return std::nullopt;
    return std::clamp<int64_t>(*servedBytes, 0, kAbsurdBytes) + *heapBytes + *directBytes;
}

std::optional<int64_t> MemoryBudget::roomBytes() const {
    if (!ramBytes || !heapBytes || !directBytes) return std::nullopt;
    return *ramBytes - *heapBytes - *directBytes;
}

}  // namespace henge
