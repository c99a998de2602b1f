#include "core/operations/zookeeper/ZnodeMeaning.h"

#include <array>
#include "core/base/Text.h"
#include "core/client/ZooKeeperRecords.h"

namespace henge {

namespace {

struct KnownPath {
    /// Below the base. A part may be "*" for any name, "SERVER" or "SEGMENT".
    std::string_view pattern;
    std::string_view label;
    std::string_view sentence;
};

constexpr std::string_view kCandidate =
    "A process that stands for leader. The lowest number at the end of a name leads; the payload is its address.";
constexpr std::string_view kBatchPattern = "segments/SERVER/*";

constexpr auto kKnownPaths = std::to_array<KnownPath>({
    {"internal-discovery", "Processes by role", "Each process announces itself here, under each of its roles."},
    {"internal-discovery/*", "Role", "The running processes of one role."},
    {"internal-discovery/*/SERVER", "Discovery record",
     "How to reach a process, and what it offers. The cluster counts it as gone when this node goes. Druid writes "
     "\"type\" twice in dataNodeService, and both are shown."},
    {"announcements", "Data servers",
     "The servers that hold segments. Coordinators and Brokers with the batch server view follow these."},
    {"announcements/SERVER", "Announcement",
     "A data server's tier, priority and capacity. Its served segments are read only while this node exists."},
    {"segments", "Served segments",
     "What each data server serves. With the HTTP server view, Druid may leave these empty."},
    {"segments/SERVER", "A server's segments",
     "The batches in which one server announces its segments. The folder stays after the server has left."},
    {kBatchPattern, "Batch of segments",
     "Some of the segments that a server serves: at most 50, unless druid.announcer.segmentsPerNode says otherwise."},
    {"loadQueue", "Load queues",
     "Orders from a Coordinator that assigns through ZooKeeper. Druid 30 and later send them by HTTP."},
    {"loadQueue/SERVER", "Load queue",
     "One server's pending orders. The server lists them all at once, so the listing must fit into jute.maxbuffer."},
    {"loadQueue/SERVER/SEGMENT", "Order",
     "An order to load or drop a segment. The server deletes it when it is done, whether or not it worked."},
    {"servedSegments", "Legacy folders", "Historicals up to Druid 30 create a folder here. Nothing reads it."},
    {"servedSegments/SERVER", "Legacy folder", "A Historical created this folder. Nothing reads it."},
    {"coordinator", "Coordinators", "Holds the election among the Coordinators."},
    {"coordinator/_COORDINATOR", "Election", "Each Coordinator stands for leader here."},
    {"coordinator/_COORDINATOR/*", "Candidate", kCandidate},
    {"overlord", "Overlords", "Holds the election among the Overlords."},
    {"overlord/_OVERLORD", "Election", "Each Overlord stands for leader here."},
    {"overlord/_OVERLORD/*", "Candidate", kCandidate},
    {"discovery", "Services by name",
     "Curator's service discovery, by druid.service. Historicals are not listed here."},
    {"discovery/*", "Service", "The processes that answer to one druid.service name."},
    {"discovery/*/*", "Service instance", "The address of one process of a service."},
    {"indexer", "Ingestion", "How an Overlord that assigns tasks through ZooKeeper talks to its workers."},
    {"indexer/announcements", "Workers", "The Middle Managers and Indexers that take tasks."},
    {"indexer/announcements/SERVER", "Worker", "A worker's capacity, category and version."},
    {"indexer/tasks", "Assigned tasks", "The tasks that each worker has been given, and has not yet taken."},
    {"indexer/tasks/SERVER", "A worker's tasks", "The tasks that this worker has been given, and has not yet taken."},
    {"indexer/tasks/SERVER/*", "Task", "A task's whole spec, which druid.indexer.runner.maxZnodeBytes limits."},
    {"indexer/status", "Task states", "What each worker reports of its tasks."},
    {"indexer/status/SERVER", "A worker's reports", "What this worker reports of its tasks."},
    {"indexer/status/SERVER/*", "Task state", "The state and the location of one task."},
});

std::optional<ZnodeMeaning> match(const KnownPath& known, const std::vector<std::string_view>& parts) {
    const std::vector<std::string_view> wanted = split(known.pattern, '/');
    if (wanted.size() != parts.size()) return std::nullopt;
    ZnodeMeaning meaning{known.label, known.sentence};
    for (size_t i = 0; i < parts.size(); ++i) {
        if (wanted[i] == "SERVER") {
            meaning.server = parts[i];
        } else if (wanted[i] == "SEGMENT") {
            if (const auto readings = readingsOfSegmentId(parts[i]); !readings.empty()) meaning.segment = readings[0];
        } else if (wanted[i] != "*" && wanted[i] != parts[i]) {
            return std::nullopt;
        }
    }
    meaning.isElection = known.label == "Election";
    meaning.listsSegments = known.pattern == kBatchPattern;
    return meaning;
}

}  // namespace

ZnodeMeaning meaningOfZnode(std::string_view path, std::string_view basePath) {
    if (path == (basePath.empty() ? "/" : basePath))
        return {"Druid's base path", "All that this cluster keeps in ZooKeeper."};
    if (path == "/zookeeper") return {"ZooKeeper's own", "The ensemble's configuration and quotas."};
    // This one has a setting of its own, and does not move with the base.
    if (path == "/druid/discovery" || path.starts_with("/druid/discovery/")) basePath = "/druid";
    if (!path.starts_with(basePath) || !path.substr(basePath.size()).starts_with('/')) return {};
    const std::vector<std::string_view> parts = split(path.substr(basePath.size() + 1), '/');
    for (const KnownPath& known : kKnownPaths) {
        std::optional<ZnodeMeaning> meaning =
            parts.empty() || !known.pattern.starts_with(parts[0]) ? std::nullopt : match(known, parts);
        if (!meaning) continue;
        if (parts[0] == "internal-discovery" && !meaning->server.empty()) {
            if (const auto server = readDiscoveryRecord(path, "{}")) meaning->role = server->role;
        }
        return *meaning;
    }
    return {};
}

}  // namespace henge
