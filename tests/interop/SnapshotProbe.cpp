// Reads a cluster's snapshot as often as the window does, and prints a line of JSON for each new one, for cluster.py.

#include <cstdio>
#include <thread>

#include "core/operations/ClusterConnection.h"

namespace henge {

namespace {

constexpr std::chrono::milliseconds kWindowPeriod{100};

Json describe(const ClusterSnapshot& snapshot) {
    Json segments = Json::Object();
    for (size_t i = 0; i < snapshot.segments.size(); ++i) {
        Json::Array servers;
        for (const Name server : snapshot.segments[i].servers) servers.emplace_back(server.str());
        segments.set(snapshot.segments[i].id.str(), servers);
    }
    Json::Array queue;
    for (const QueueEntry& entry : *snapshot.queue) {
        queue.emplace_back(
            Json::Object{{"server", entry.server.str()}, {"action", actionName(entry.action)}, {"id", entry.subject}});
    }
    return Json::Object{{"time", now()},
                        {"hasZooKeeper", snapshot.serverList.state == Freshness::State::kLive},
                        {"segments", segments},
                        {"queue", queue}};
}

/// Ends when nobody reads its output.
void watch(Connection& connection, Name dataSource) {
    Json columns;
    for (uint64_t revision = 0;; std::this_thread::sleep_for(kWindowPeriod)) {
        const auto snapshot = connection.snapshot();
        if (std::exchange(revision, snapshot->revision) == snapshot->revision) continue;
        if (std::puts(describe(*snapshot).set("columns", columns).dump().c_str()) < 0 || std::fflush(stdout) != 0)
            return;
        if (!columns.isNull()) continue;
        for (const auto& [name, type, isReadable] :
             connection.columnsOf(dataSource, {}).value_or(std::vector<ColumnSummary>())) {
            columns.set(name, type);
        }
    }
}

}  // namespace

}  // namespace henge

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("Usage: snapshot_probe ZOOKEEPER DATASOURCE\n", stderr);
        return 2;
    }
    henge::watch(*henge::orThrow(henge::connectToCluster({argv[1]})), henge::Name(argv[2]));
}
