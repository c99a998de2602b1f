#include "core/diagnosis/AbsentServers.h"

#include <algorithm>
#include <ranges>
#include "core/base/Properties.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum Question::Topic;

/// Every server that ever ran leaves a folder, so only the likeliest are called.
constexpr size_t kMaxAbsentServersAsked = 12;
constexpr int64_t kDefaultMaxBuffer = 0xfffff;

std::map<Name, int64_t> folderSizes(Inquiry& inquiry, Question::Topic topic) {
    const auto readSizes = [](const Json& folders) {
        std::map<Name, int64_t> sizes;
        for (const auto& [name, count] : folders.asObject()) sizes[Name(name)] = count.asInteger();
        return sizes;
    };
    return inquiry.read({topic}, "the servers' folders in ZooKeeper", readSizes).value_or(std::map<Name, int64_t>());
}

bool isListed(const ClusterSnapshot& snapshot, Name name) {
    return std::ranges::count(snapshot.servers, name, &Server::name) > 0;
}

/// The likeliest first.
std::vector<Name> absentServers(Inquiry& inquiry) {
    std::vector<Name> names;
    const auto add = [&](Name name) {
        if (names.size() < kMaxAbsentServersAsked && !isListed(inquiry.snapshot(), name) &&
            std::ranges::count(names, name) == 0)
            names.push_back(name);
    };
    for (const Activity& activity : std::views::reverse(*inquiry.snapshot().activity)) {
        if (activity.kind == Activity::Kind::kServerLeft && activity.subject == roleName(ServerRole::kHistorical))
            add(activity.server);
    }
    for (const auto& [name, numNodes] : folderSizes(inquiry, kSegmentFolders)) add(name);
    return names;
}

Cause undiscovered(Name server, const std::string& evidence) {
    return {CauseKind::kServerUndiscovered,
            Certainty::kDerived,
            server.str() + evidence,
            fmt::format("Restart {}, with the cluster's druid.zk.service.host and druid.zk.paths.base.", server.str()),
            {},
            server};
}

}  // namespace

std::vector<Cause> undiscoveredServerCauses(PlacementModel& model, const CoordinatorState& coordinator, Name tier) {
    Inquiry& inquiry = model.inquiry();
    std::vector<Cause> causes;
    for (const ServerState& server : inquiry.snapshot().servers) {
        if (server.tier == tier && !server.isDiscovered && coordinator.isAssigning &&
            !coordinator.canOrder(server.name))
            causes.push_back(undiscovered(server.name,
                                          " is under announcements in ZooKeeper, but not under "
                                          "internal-discovery/HISTORICAL, where the Coordinator looks."));
    }
    for (const Name name : absentServers(inquiry)) {
        const Answer* answer = inquiry.ask({kPropertiesIfUp, name});
        if (!answer || !answer->isRead()) continue;
        const ProcessProperties settings(answer->json);
        const bool isHistorical =
            (settings.textOr("druid.service", "") + settings.textOr("sun.java.command", "")).find("historical") !=
            std::string::npos;
        if (!isHistorical || settings.textOr("druid.server.tier", "_default_tier") != tier.str()) continue;
        causes.push_back(
            undiscovered(name, fmt::format(", a Historical of the tier {}, answers over HTTP but is not in this "
                                           "ZooKeeper. It uses the ensemble {} and the base path {}.",
                                           quoted(tier), settings.textOr("druid.zk.service.host", "localhost"),
                                           settings.textOr("druid.zk.paths.base", "/druid"))));
    }
    return causes;
}

std::optional<Cause> startingServersNote(Inquiry& inquiry) {
    std::vector<Name> names;
    for (const auto& [name, numNodes] : folderSizes(inquiry, kSegmentFolders)) {
        if (numNodes == 0 || isListed(inquiry.snapshot(), name)) continue;
        // Ingestion tasks, and servers whose session has just ended, can look the same; but their ports are open.
        const Answer* answer = inquiry.ask({kPropertiesIfUp, name});
        if (answer && answer->outcome == Answer::Outcome::kUnreachable) names.push_back(name);
    }
    if (names.empty()) return std::nullopt;
    return Cause{CauseKind::kServerStarting, Certainty::kSuspected,
                 listOf(names) +
                     " announces segments in ZooKeeper but not yet itself, and does not answer. A Historical does so "
                     "while it opens its cache.",
                 "Wait. To start sooner, raise druid.segmentCache.numBootstrapThreads, set "
                 "druid.segmentCache.lazyLoadOnStart, or compact."};
}

std::vector<Cause> oversizeQueueCauses(PlacementModel& model, Name tier, size_t idLength) {
    Inquiry& inquiry = model.inquiry();
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    std::vector<Cause> causes;
    if (!settings || settings->textOr("druid.coordinator.loadqueuepeon.type", "http") != "curator") return causes;
    for (const auto& [name, numEntries] : folderSizes(inquiry, kQueueFolders)) {
        const Historical* server = model.server(name);
        const int64_t numBytes = numEntries * static_cast<int64_t>(idLength + sizeof(int32_t));
        if (!server || server->tier != tier || numBytes <= kDefaultMaxBuffer) continue;
        const std::optional<ProcessProperties> own = inquiry.properties(name);
        const int64_t limit = parseByteSize(own ? own->textOr("jute.maxbuffer", "") : "").value_or(kDefaultMaxBuffer);
        if (numBytes <= limit) continue;
        causes.push_back(
            {CauseKind::kZnodeTooLarge,
             Certainty::kDerived,
             fmt::format("loadQueue/{} has {}, so its listing of about {} exceeds jute.maxbuffer ({}), and the server "
                         "cannot read it.",
                         name.str(), countOf(numEntries, "entry"), formatBytes(numBytes), formatBytes(limit)),
             "Set druid.coordinator.loadqueuepeon.type=http; or turn smartSegmentLoading off and cap "
             "maxSegmentsInNodeLoadingQueue.",
             {},
             name});
    }
    return causes;
}

}  // namespace henge
