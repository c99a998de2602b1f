#pragma once

#include <atomic>
#include "tests/support/FakeDruid.h"

namespace henge {

/// A FakeCluster that keeps rules, settings and a metadata store, and obeys orders. Its Coordinator is the Overlord
/// too, and never runs, so only a test moves segments. Both Historicals are of the tier "hot".
class ObedientCluster : public FakeCluster {
public:
    ObedientCluster();
    ~ObedientCluster();

    /// Into the metadata store, and onto `holders`.
    void publish(const Json& segment, const std::vector<FakeDruid*>& holders, bool isUsed = true);
    /// From the metadata store.
    void kill(const Json& segment);
    bool isUsed(const Json& segment) const;

    /// Each takes JSON text. Settings that it does not name are kept.
    void setRules(const std::string& dataSource, std::string_view rules);
    void setConfig(std::string_view members);
    void setProperties(std::string_view members);
    Json rulesOf(const std::string& dataSource) const;
    Json config() const;

    /// The requests that would change a real cluster.
    std::vector<ServerRequest> writes() const;

    /// As Druid 28: it lists no unused segments and no runs, and only the Coordinator marks.
    std::atomic<bool> isOld = false;
    /// A write answers with `statusOfWrites` whether or not it takes effect.
    std::atomic<bool> ignoresWrites = false;
    std::atomic<int> statusOfWrites = 200;
    /// So many batches of orders are answered with a success that is left over from earlier ones.
    std::atomic<int> numStaleSuccesses = 0;

private:
    struct Record {
        Json json;
        bool isUsed = true;
    };

    std::optional<ServerReply> answerAsCoordinator(const ServerRequest& request);
    std::optional<Json> read(const std::string& path, const ServerRequest& request) const;
    ServerReply write(const std::string& path, const Json& body);
    std::optional<ServerReply> answerAsHistorical(FakeDruid& server, const ServerRequest& request);

    mutable std::mutex mutex_;
    std::map<std::string, Record> records_;
    Json rules_;
    Json config_;
    Json properties_;
};

/// The same segment, as one of `count` core partitions.
Json partitionOf(const Json& segment, int number, int count);
SegmentId segmentIdOf(const Json& segment);

}  // namespace henge
